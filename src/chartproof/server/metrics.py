"""Prometheus metrics. Every label comes from a fixed list, never from a request."""

from collections.abc import Iterable
from functools import partial

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from pydantic import BaseModel

from chartproof.results import Localized, Report, Summary
from chartproof.server.lanes import Lane

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 40, 80, 160)


class Metrics:
    def __init__(self, lanes: Iterable[Lane]) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        counter, gauge = partial(Counter, registry=registry), partial(Gauge, registry=registry)
        self._requests = counter("chartproof_requests", "Requests answered.", ["route", "status"])
        self._seconds = Histogram(
            "chartproof_request_seconds", "Time to answer.", ["route"], buckets=_SECONDS, registry=registry
        )
        self._sentences = counter("chartproof_sentences", "Sentences in results.", ["verdict"])
        self._calls = counter("chartproof_model_requests", "Requests to the language model.")
        self._tokens = counter("chartproof_model_tokens", "The language model's tokens.", ["direction"])
        self._cost = counter("chartproof_model_dollars", "The language model's cost, where it is known.")
        taken = gauge("chartproof_places_taken", "Requests that are running or waiting.", ["lane"])
        working = gauge("chartproof_workers_busy", "Workers in use, even if their client has left.", ["lane"])
        for lane in lanes:
            taken.labels(lane.name).set_function(partial(getattr, lane, "taken"))
            working.labels(lane.name).set_function(partial(getattr, lane, "working"))

    def count_request(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def count_result(self, result: BaseModel) -> None:
        if isinstance(result, Summary | Report):
            for sentence in result.sentences:
                self._sentences.labels(sentence.verdict).inc()
        if isinstance(result, Summary | Report | Localized):
            self._calls.inc(result.usage.requests)
            self._tokens.labels("input").inc(result.usage.input_tokens)
            self._tokens.labels("output").inc(result.usage.output_tokens)
            self._cost.inc(result.usage.cost or 0)

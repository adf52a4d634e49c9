"""Prometheus metrics. Every label comes from a fixed list, never from a request."""

from collections.abc import Iterable
from functools import partial

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector
from pydantic import BaseModel

from chartproof.pipeline import Pipeline
from chartproof.results import Report, Summary
from chartproof.server.lanes import Lane

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 40, 80, 160)


class Metrics:
    def __init__(self, pipeline: Pipeline, lanes: Iterable[Lane]) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        registry.register(_Spending(pipeline))
        counter, gauge = partial(Counter, registry=registry), partial(Gauge, registry=registry)
        self._requests = counter("chartproof_requests", "Requests answered.", ["route", "status"])
        self._seconds = Histogram(
            "chartproof_request_seconds", "Time to answer.", ["route"], buckets=_SECONDS, registry=registry
        )
        self._sentences = counter("chartproof_sentences", "Sentences in results.", ["verdict"])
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


class _Spending(Collector):
    """The pipeline's own count, which includes the runs that failed or were stopped."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline

    def collect(self) -> Iterable[CounterMetricFamily]:
        usage = self._pipeline.usage
        yield CounterMetricFamily("chartproof_model_requests", "Requests to the model.", usage.requests)
        tokens = CounterMetricFamily("chartproof_model_tokens", "The model's tokens.", labels=["direction"])
        tokens.add_metric(["input"], usage.input_tokens)
        tokens.add_metric(["output"], usage.output_tokens)
        yield tokens
        if usage.cost is not None:
            yield CounterMetricFamily("chartproof_model_dollars", "The model's cost.", usage.cost)

"""The critic as a classifier: a sentence's score is the probability that the table entails it."""

import tomllib
from dataclasses import KW_ONLY, dataclass
from importlib.resources import files

from chartproof import ledger
from chartproof.chart import Chart
from chartproof.checkpoints.classifier import Chances, Classifier, UnreadableError
from chartproof.checkpoints.files import short_name
from chartproof.claims.sentences import marker_of
from chartproof.errors import ModelError
from chartproof.results import Cause, Judgement, Verdict

_LABELS = tomllib.loads(files(__package__).joinpath("labels.toml").read_text("utf-8"))


@dataclass(frozen=True)
class CheckpointCritic:
    """`label` names the class of entailment, for a checkpoint whose own names do not tell."""

    classifier: Classifier
    _: KW_ONLY
    threshold: float
    label: str | None = None

    @property
    def name(self) -> str:
        return short_name(self.classifier.name)

    async def judge(self, chart: Chart, sentence: str, context: str = "") -> Judgement:
        # The context is unchecked, so it is part of what must be entailed, and never of the evidence.
        lines = [*context.splitlines(), sentence]
        statement = " ".join(line.removeprefix(marker_of(line)) for line in lines)
        try:
            chances = await self.classifier.classify(chart, statement)
        except UnreadableError as error:
            ledger.current().count_failure("judgement", reason := f"{self.name} was not asked: {error}.")
            return self._judgement("unverified", "critic_failed", 0, reason)
        score = chances[self._entailment(chances)]
        against = sum(chance for label, chance in chances.items() if label.lower() in _LABELS["refuted"])
        reason = f"{self.name} puts the probability that the table entails it at {score:.2f}."
        if score > self.threshold:
            return self._judgement("supported", None, score, reason)
        if against > max(self.threshold, 0.5) and not context:  # else the fault may be the context's
            return self._judgement("refuted", None, score, reason)
        cause: Cause = "not_in_chart" if 1 - score - against > 0.5 else "not_understood"
        return self._judgement("unverified", cause, score, reason)

    def _entailment(self, chances: Chances) -> str:
        if len(chances) < 2:  # the probability of a lone class is always 1
            raise ModelError(f"{self.name} has only one class. Give an entailment or NLI checkpoint.")
        names = [self.label.lower()] if self.label else _LABELS["entailed"]
        found = [label for label in chances if label.lower() in names]
        if len(found) != 1:
            raise ModelError(
                f"The labels of {self.name} are {', '.join(chances)}. Name the one that means entailment "
                "with --entailment-label or CHARTPROOF_ENTAILMENT_LABEL."
            )
        return found[0]

    def _judgement(self, verdict: Verdict, cause: Cause | None, score: float, reason: str) -> Judgement:
        critic = f"checkpoint:{self.name}"
        return Judgement(verdict=verdict, cause=cause, score=score, reason=reason, critic=critic)

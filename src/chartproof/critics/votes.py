"""The critic of ChaTS-Pi: K chain-of-thought votes on one sentence."""

from dataclasses import KW_ONLY, dataclass, field

from chartproof import ledger
from chartproof.chart import Chart
from chartproof.claims.facts import facts
from chartproof.llm import Client, Reply
from chartproof.prompts import render
from chartproof.prompts.ballots import Option, Vote, read_vote
from chartproof.prompts.tables import TOO_LARGE, tabulate
from chartproof.results import Cause, Judgement, Verdict


@dataclass(frozen=True)
class VoteCritic:
    """Supports a sentence when the share of yes votes, among all `votes`, is over the threshold.

    When `grounded`, the model is shown the facts that code finds, and may answer that there is no claim.
    """

    client: Client
    _: KW_ONLY
    votes: int
    temperature: float
    threshold: float
    stop_early: bool
    grounded: bool

    async def judge(self, chart: Chart, sentence: str, context: str = "") -> Judgement:
        poll = _Poll(self.votes, self.threshold)
        table = tabulate(chart)
        if not table.complete:  # the rows left out could refute any sentence
            ledger.current().warn(f"No votes were taken: {TOO_LARGE}.")
            return poll.judgement("unverified", "critic_failed", f"No votes were taken: {TOO_LARGE}.")
        prompt = render(
            "vote",
            table=table.lines,
            facts=facts(chart) if self.grounded else [],
            allow_no_claim=self.grounded,
            sentence=sentence,
            context=context,
        )
        while wave := poll.next_wave() if self.stop_early else poll.remaining:
            first = self.votes - poll.remaining  # so that the cache gives each vote a reply of its own
            for reply in await self.client.sample(prompt, wave, temperature=self.temperature, first=first):
                self._cast(poll, reply, sentence, [*table.lines, context, sentence])
        return poll.outcome()

    def _cast(self, poll: "_Poll", reply: Reply, sentence: str, data: list[str]) -> None:
        vote = read_vote(reply.text, sentence)
        if vote is None:
            poll.fail(reply.problem or "the reply did not end in one clear verdict")
        elif vote.may_be_copied(data):
            poll.fail("the verdict's words stand in the chart or the text, and may be copied from there")
        elif vote.option == "no_claim" and not self.grounded:
            poll.cast.append(Vote("not_stated", vote.reason))
        else:
            poll.cast.append(vote)


@dataclass
class _Poll:
    """The votes so far. "No claim" keeps a sentence in the text as a yes does, so it faces the same bar."""

    size: int
    threshold: float
    cast: list[Vote] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # one for each vote that failed

    @property
    def remaining(self) -> int:
        return self.size - len(self.cast) - len(self.problems)

    @property
    def shortfall(self) -> int:
        """How many more votes it would take to keep the sentence."""
        needed = sum(count / self.size <= self.threshold for count in range(self.size + 1))
        return needed - max(self.count("supported"), self.count("no_claim"))

    def fail(self, problem: str) -> None:
        self.problems.append(problem)
        ledger.current().count_failure("vote", f"{problem}.")

    def count(self, option: Option) -> int:
        return sum(vote.option == option for vote in self.cast)

    def next_wave(self) -> int:
        """The fewest votes that could settle the outcome: 0 once it is settled."""
        to_reject = self.remaining - self.shortfall + 1
        if to_reject <= 0 and self.count("refuted") + self.count("not_stated"):
            # It is lost, but a stray failure should not hide that the votes are against it.
            to_reject += len(self.problems)
        return max(0, min(self.shortfall, to_reject, self.remaining))

    def outcome(self) -> Judgement:
        if self.count("supported") / self.size > self.threshold:
            return self.judgement("supported", None, self._reason("supported"))
        if self.shortfall <= 0:
            return self.judgement("unverified", "no_claim", self._reason("no_claim"))
        if self.problems and (not self.cast or self.shortfall <= self.remaining + len(self.problems)):
            return self.judgement(
                "unverified", "critic_failed", f"Too many votes failed: {self.problems[0]}."
            )
        if self.count("refuted") > self.count("not_stated"):
            return self.judgement("refuted", None, self._reason("refuted"))
        if self.count("not_stated"):
            return self.judgement("unverified", "not_in_chart", self._reason("not_stated"))
        return self.judgement("unverified", "not_understood", "Too few votes agreed on the sentence.")

    def judgement(self, verdict: Verdict, cause: Cause | None, reason: str) -> Judgement:
        score = self.count("supported") / self.size
        return Judgement(verdict=verdict, cause=cause, score=score, reason=reason, critic="model")

    def _reason(self, option: Option) -> str:
        reasons = (vote.reason for vote in self.cast if vote.option == option and vote.reason)
        return next(reasons, f'The model voted "{option.replace("_", " ")}" and gave no reason.')

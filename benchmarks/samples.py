"""How many samples the default critic asks of a model, against the paper preset.

The captions of each chart in CHOCOLATE that has a table are the drafts of one summary. The model is a fake
that votes as the human label says, so votes on a sentence always agree: a real model's would settle later.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from measure import report

import chartproof
from chartproof.claims.sentences import split
from chartproof.evaluation.items import Item, load
from chartproof.testing import FakeModel, vote

SETTINGS = {"paper": {"preset": "paper"}, "model": {"critic": "model"}, "auto": {"critic": "auto"}}


def replay(caption: Sequence[Item]) -> tuple[str, dict[str, str]]:
    """A caption's text, and the vote on each sentence that chartproof cuts it into."""
    text, false_parts = "", []
    for item in sorted(caption, key=lambda item: item.position):
        if not item.label:
            false_parts.append((len(text), len(text) + len(item.sentence)))
        text += f"{item.sentence} "
    return text, {
        span.text: vote(
            "refuted"
            if any(start < span.end and span.start < end for start, end in false_parts)
            else "supported"
        )
        for span in split(text)
    }


def samples(captions: Sequence[Sequence[Item]], settings: dict[str, str]) -> int:
    drafts, ballots = zip(*map(replay, captions), strict=True)
    votes = {sentence: reply for ballot in ballots for sentence, reply in ballot.items()}
    model = FakeModel(lambda call: votes[call.sentence])
    summary = chartproof.summarize(
        captions[0][0].chart(estimated=True), drafts=drafts, model=model, **settings
    )
    if any(sentence.cause == "critic_failed" for draft in summary.candidates for sentence in draft.sentences):
        raise RuntimeError(f"Votes failed, so the count would be wrong: {summary.warnings}")
    return model.samples


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="CHOCOLATE's sentences, in the format of `eval critic`")
    parser.add_argument("--part", choices=["all", "tune", "held-out"], default="all")
    arguments = parser.parse_args()

    charts: dict[object, dict[object, list[Item]]] = defaultdict(lambda: defaultdict(list))
    for item in load(arguments.data, part=arguments.part):
        if item.table:
            charts[item.image][item.caption_id].append(item)
    counts = {
        name: sum(samples(list(captions.values()), settings) for captions in charts.values())
        for name, settings in SETTINGS.items()
    }
    drafts = sum(map(len, charts.values()))
    print(f"Votes on {drafts:,} captions of {len(charts):,} charts, over the paper preset's")
    report("--critic model (early stopping alone)", counts["model"], counts["paper"], limit=1, unit="samples")
    return report("--critic auto", counts["auto"], counts["paper"], limit=1 / 3, unit="samples")


if __name__ == "__main__":
    sys.exit(not main())

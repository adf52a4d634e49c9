"""Each stage's figures as tables and sentences, for the terminal and the notebook alike."""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from chartproof.display.blocks import Block, Table
from chartproof.frozen import Frozen

if TYPE_CHECKING:
    from chartproof.evaluation.agreement import Captions, CriticEvaluation
    from chartproof.evaluation.classification import Rates
    from chartproof.evaluation.derender import DerenderEvaluation
    from chartproof.evaluation.dialog import DialogEvaluation
    from chartproof.evaluation.inflection import InflectionEvaluation
    from chartproof.evaluation.quality import SummariesEvaluation

RATES = {
    "accuracy": ("Accuracy", ".1%"),
    "balanced_accuracy": ("Balanced accuracy", ".1%"),
    "precision": ("Precision", ".1%"),
    "recall": ("Recall", ".1%"),
    "f1": ("F1", ".1%"),
    "auc": ("AUC", ".1%"),
    "pearson": ("Pearson", ".3f"),
    "pearson_p": ("p", ".1e"),
}
INFLECTION = {
    "accuracy": "Given features",
    "accuracy_name_only": "Name and type",
    "accuracy_verbatim": "Verbatim",
    "accuracy_pymorphy3": "pymorphy3",
    "share_guessed": "Guessed",
    "accuracy_not_guessed": "Right if not",
}
QUALITY = {
    "faithfulness": ("F", ".1%"),
    "coverage": ("Coverage", ".1%"),
    "words": ("Words", ".1f"),
    "bleu": ("BLEU", ".3f"),
    "chrf": ("chrF", ".3f"),
    "parent": ("PARENT", ".3f"),
    "bleurt": ("BLEURT", ".3f"),
}
ABLATION = {
    "generate": "first draft",
    "drop": "first draft, failed sentences dropped",
    "rank": "best draft",
    "both": "best draft, failed sentences dropped",
    "final": "final text, repaired",
}


class Evaluation(Frozen):
    """A stage's result, which a notebook shows as its scoreboard."""

    def _repr_html_(self) -> str:
        from chartproof.display.notebook import of_blocks

        return of_blocks(scoreboard(self), dict(self)["warnings"])


def scoreboard(result: Frozen) -> list[Block]:
    boards: dict[str, Callable[[Any], Iterator[Block]]] = {
        "CriticEvaluation": _critic,
        "SummariesEvaluation": _summaries,
        "DerenderEvaluation": _derender,
        "InflectionEvaluation": _inflection,
        "DialogEvaluation": _dialog,
    }
    return list(boards[type(result).__name__](result))


def _critic(result: "CriticEvaluation") -> Iterator[Block]:
    skipped = f", {result.skipped:,} skipped for want of a table or an image" if result.skipped else ""
    yield f"Items: {result.items:,} judged{skipped}."
    if result.unreadable:
        yield f"{result.unreadable:,} count as unverified because their table cannot be read."
    columns = {"Critic": result, "From images": result.from_images, "Keeping all": result.keep_all}
    shown = {name: one for name, one in columns.items() if one}
    figures = _figures("", shown, RATES | {"share_unverified": ("Unverified", ".1%")})
    yield Table(list(zip(*figures.rows, strict=True)))
    if len(result.by_language) > 1:
        yield _classifiers("Language", result.by_language)
    if len(result.sweep) > 1:
        yield _classifiers("Score over", {f"{point.threshold:.3g}": point for point in result.sweep})
    if rivals := result.with_references:
        named = {
            name if one.threshold is None else f"{name} over {one.threshold:.3g}": one
            for name, one in rivals.items()
        }
        yield _classifiers("With references", named)
        yield "Each threshold is the best on these very items, which flatters its measure."
    if result.by_caption:
        yield from _captions(result.by_caption)
    if errors := result.misses_by_error_type:
        rows = [[kind, f"{one.total:,}", f"{one.missed:,}"] for kind, one in errors.items()]
        yield Table([["Error type", "False items", "Passed as true"], *rows])


def _classifiers(heading: str, by_name: Mapping[str, "Rates"]) -> Table:
    return _figures(heading, by_name, {"items": ("Items", ",")} | RATES)


def _captions(groups: Mapping[str, "Captions"]) -> Iterator[Block]:
    checkers = list(dict.fromkeys(name for one in groups.values() for name in one.published))
    rows = [["By caption", "Captions", "Kendall's tau", *checkers]]
    for group, one in groups.items():
        taus = one.kendall_tau, *map(one.published.get, checkers)
        rows.append([group, f"{one.captions:,}", *(_cell(tau, ".3f") for tau in taus)])
    yield Table(rows)
    if any(one.kendall_tau is None for one in groups.values()):
        yield "There is no tau where all captions have the same score, or the same label."
    if checkers:
        yield "The published figures are of all of CHOCOLATE's captions, judged from their images."


def _summaries(result: "SummariesEvaluation") -> Iterator[Block]:
    yield f"Charts: {result.items:,}, {result.referenced:,} with references; {result.skipped:,} skipped."
    if result.unreadable:
        yield f"{result.unreadable:,} count as empty summaries because their chart cannot be read."
    if result.fell_back:
        yield f"For {result.fell_back:,}, no sentence passed, so the final text is not the writer's."
    stages = {f"{stage}: {ABLATION[stage]}": one for stage, one in result.ablation.items()}
    yield _figures("Stage", stages, QUALITY)
    rows = [
        [writer, f"{one.drafts:,}", f"{one.faithfulness:.1%}"]
        + [f"{count:,}" for count in (one.sentences, one.kept, one.corrected, one.dropped, one.refuted)]
        for writer, one in result.repairs.items()
    ]
    header = ["Drafts", "Count", "F", "Sentences", "Kept", "Corrected", "Dropped", "of them refuted"]
    yield Table([header, *rows])


def _derender(result: "DerenderEvaluation") -> Iterator[Block]:
    rows = [["", "", "Items", "RMS-F1"], ["all", "", f"{result.items:,}", f"{result.rms_f1:.1%}"]]
    for field in ("chart_type", "value_labels", "source", "part"):
        groups = getattr(result, f"by_{field}")
        for name, mean in groups.items() if len(groups) > 1 else ():
            rows.append([field.replace("_", " "), name, f"{mean.items:,}", f"{mean.rms_f1:.1%}"])
    yield Table(rows, numbers_from=2)
    for name, doubts in (("under 0.7", result.bad_readings), ("at 0.95 or over", result.good_readings)):
        if doubts.items:
            share = f"{doubts.warned:,} of {doubts.items:,} ({doubts.share_warned:.1%})"
            refused = f", counting {doubts.refused:,} refused" if doubts.refused else ""
            yield f"Readings {name} with a warning: {share}{refused}."
    if (said := result.sentences) and said.total:
        shares = f"{said.share_supported:.1%} supported, {said.share_refuted:.1%} refuted"
        yield f"Summary sentences, by the true tables: {shares}, of {said.total:,}."
    if result.worst:
        rows = [[one.id, f"{one.rms_f1:.2f}", one.error or " ".join(one.warnings)] for one in result.worst]
        yield Table([["Worst", "RMS-F1", "Error or warnings"], *rows], numbers_from=None)


def _inflection(result: "InflectionEvaluation") -> Iterator[Block]:
    rows = [["Language", "Items", *INFLECTION.values()]]
    for language, scores in (*result.languages.items(), ("all", result)):
        rows.append([language, f"{scores.items:,}", *(_cell(getattr(scores, field)) for field in INFLECTION)])
    yield Table(rows)


def _dialog(result: "DialogEvaluation") -> Iterator[Block]:
    authors = sorted({author for scores in result.scores for author in scores.references_by})
    header = ["Language", "Split", "System", "Answered", "Slots", "Name forms"]
    rows = [header + ["BLEU", "chrF", "References"] * bool(authors)]
    for one in result.scores:
        counts = [(one.answered, one.items), (one.slots_right, one.slots), (one.names_right, one.names)]
        shares = [f"{right / total:.1%} of {total:,}" if total else "" for right, total in counts]
        overlap = [_cell(one.bleu, ".3f"), _cell(one.chrf, ".3f"), _cell(one.referenced or None, ",")]
        rows.append([one.language, one.split, one.system, *shares, *overlap * bool(authors)])
    yield Table(rows, numbers_from=3)
    yield (
        f"References by: {', '.join(authors)}."
        if authors
        else "With no references, there is no BLEU or chrF."
    )


def _figures(heading: str, by_name: Mapping[str, object], fields: Mapping[str, tuple[str, str]]) -> Table:
    """A row for each name, and a column for each field that any of them has."""
    columns = (
        [title, *(_cell(getattr(one, field, None), form) for one in by_name.values())]
        for field, (title, form) in fields.items()
    )
    return Table(list(zip([heading, *by_name], *(one for one in columns if any(one[1:])), strict=True)))


def _cell(value: float | None, form: str = ".1%") -> str:
    return "" if value is None else format(value, form)

"""Each stage's figures for a terminal, by a function with the stage's name."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from chartproof.cli.lexicon import print_columns
from chartproof.cli.terminal import one_line

if TYPE_CHECKING:
    from chartproof.evaluation.agreement import CriticEvaluation
    from chartproof.evaluation.classification import Rates
    from chartproof.evaluation.comparison import Comparison
    from chartproof.evaluation.derender import DerenderEvaluation
    from chartproof.evaluation.dialog import DialogEvaluation
    from chartproof.evaluation.inflection import InflectionEvaluation
    from chartproof.evaluation.quality import SummariesEvaluation

RATES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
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
LINE = 300  # characters of an example


def critic(result: "CriticEvaluation") -> None:
    print(f"Items: {result.items:,} judged, {result.skipped:,} skipped for want of a table or an image.")
    if result.unreadable:
        print(f"{result.unreadable:,} count as unverified because their table cannot be read.")
    columns = {"Critic": result, "From images": result.from_images, "Keeping all": result.keep_all}
    figures = [_figures(one) for one in columns.values() if one]
    rows = [[name, *(own[name] for own in figures)] for name in figures[0]]
    unverified = ["Unverified", f"{result.share_unverified:.1%}", *[""] * (len(figures) - 1)]
    _table([["", *(name for name, one in columns.items() if one)], *rows, unverified])
    if len(result.by_language) > 1:
        _classifiers("Language", result.by_language)
    if len(result.sweep) > 1:
        _classifiers("Score over", {f"{point.threshold:.3g}": point for point in result.sweep})
    if rivals := result.with_references:
        named = {
            name if one.threshold is None else f"{name} over {one.threshold:.3g}": one
            for name, one in rivals.items()
        }
        _classifiers("With references", named)
        print("Each threshold is the best on these very items, which flatters its measure.")
    if groups := result.by_caption:
        checkers = list(dict.fromkeys(name for one in groups.values() for name in one.published))
        rows = [
            [
                group,
                f"{one.captions:,}",
                *(_cell(tau, ".3f") for tau in (one.kendall_tau, *map(one.published.get, checkers))),
            ]
            for group, one in groups.items()
        ]
        _table([["By caption", "Captions", "Kendall's tau", *checkers], *rows])
        if any(one.kendall_tau is None for one in groups.values()):
            print("There is no tau where all captions have the same score, or the same label.")
        if checkers:
            print("The published figures are of all of CHOCOLATE's captions, judged from their images.")
    if result.misses_by_error_type:
        print("\nFalse items that passed as true, by error type:")
        for kind, misses in result.misses_by_error_type.items():
            print(f"{one_line(kind):<20}{misses.missed:>6,} of {misses.total:,}")


def summaries(result: "SummariesEvaluation") -> None:
    print(f"Charts: {result.items:,}, {result.referenced:,} with references; {result.skipped:,} skipped.")
    if result.unreadable:
        print(f"{result.unreadable:,} count as empty summaries because their chart cannot be read.")
    if result.fell_back:
        print(f"For {result.fell_back:,}, no sentence passed, so the final text is not the writer's.")
    shown = {field: how for field, how in QUALITY.items() if getattr(result, field) is not None}
    rows = [
        [
            f"{stage}: {ABLATION[stage]}",
            *(_cell(getattr(one, field), form) for field, (_, form) in shown.items()),
        ]
        for stage, one in result.ablation.items()
    ]
    _table([["Stage", *(name for name, _ in shown.values())], *rows])
    rows = [
        [writer, f"{one.drafts:,}", f"{one.faithfulness:.1%}"]
        + [f"{count:,}" for count in (one.sentences, one.kept, one.corrected, one.dropped, one.refuted)]
        for writer, one in result.repairs.items()
    ]
    _table([["Drafts", "Count", "F", "Sentences", "Kept", "Corrected", "Dropped", "of them refuted"], *rows])


def derender(result: "DerenderEvaluation") -> None:
    rows = [["", "", "Items", "RMS-F1"], ["all", "", f"{result.items:,}", f"{result.rms_f1:.1%}"]]
    for field in ("chart_type", "value_labels", "source", "part"):
        groups = getattr(result, f"by_{field}")
        for name, mean in groups.items() if len(groups) > 1 else ():
            rows.append([field.replace("_", " "), name, f"{mean.items:,}", f"{mean.rms_f1:.1%}"])
    print_columns(rows, numbers_from=2)
    print()
    for name, doubts in (("under 0.7", result.bad_readings), ("at 0.95 or over", result.good_readings)):
        if doubts.items:
            share = f"{doubts.warned:,} of {doubts.items:,} ({doubts.share_warned:.1%})"
            refused = f", counting {doubts.refused:,} refused" if doubts.refused else ""
            print(f"Readings {name} with a warning: {share}{refused}.")
    if (said := result.sentences) and said.total:
        shares = f"{said.share_supported:.1%} supported, {said.share_refuted:.1%} refuted"
        print(f"Summary sentences, by the true tables: {shares}, of {said.total:,}.")
    if result.worst:
        print()
        print_columns(
            [[one.id, f"{one.rms_f1:.2f}", one.error or " ".join(one.warnings)] for one in result.worst]
        )


def inflection(result: "InflectionEvaluation") -> None:
    rows = [["Language", "Items", *INFLECTION.values()]]
    for language, scores in (*result.languages.items(), ("all", result)):
        rows.append([language, f"{scores.items:,}", *(_cell(getattr(scores, field)) for field in INFLECTION)])
    print_columns(rows, numbers_from=1)


def dialog(result: "DialogEvaluation") -> None:
    def share(right: int, total: int) -> str:
        return f"{right / total:.1%} of {total:,}" if total else ""

    authors = sorted({author for scores in result.scores for author in scores.references_by})
    header = ["Language", "Split", "System", "Answered", "Slots", "Name forms"]
    rows = [header + ["BLEU", "chrF", "References"] * bool(authors)]
    for one in result.scores:
        counts = [(one.answered, one.items), (one.slots_right, one.slots), (one.names_right, one.names)]
        overlap = [_cell(one.bleu, ".3f"), _cell(one.chrf, ".3f"), _cell(one.referenced or None, ",")]
        rows.append(
            [
                one.language,
                one.split,
                one.system,
                *(share(*pair) for pair in counts),
                *overlap * bool(authors),
            ]
        )
    print_columns(rows, numbers_from=3)
    by = f"References by: {', '.join(authors)}."
    print(one_line(by) if authors else "With no references, there is no BLEU or chrF.")


def comparison(result: "Comparison", examples: int) -> None:
    from chartproof.evaluation.wording import cost_rows, difference_rows, setting_rows

    print(one_line(f"A is {result.a.folder}, and B is {result.b.folder}. Items paired: {result.items:,}."))
    if settings := setting_rows(result):
        _table(settings, numbers_from=None)
    _table(difference_rows(result))
    if costs := cost_rows(result):
        _table(costs)
    print(
        "\nChanged items: "
        + ", ".join(f"{count:,} {effect}" for effect, count in result.changed.items())
        + "."
    )
    if any(result.changed.values()) and not result.examples:
        print("Held-out items are not shown.")
    for effect in result.changed:
        for one in [one for one in result.examples if one.effect == effect][:examples]:
            print(f"\n{effect}: {_short(f'{one.id}: {one.question}')}")
            for side, answer in (("A", one.a), ("B", one.b)):
                text = _short(answer.text.replace("\n", " / ")) or "(nothing)"
                print(f"  {side}: {text}" + (f" [{_short(answer.detail)}]" if answer.detail else ""))


def _figures(one: "Rates") -> dict[str, str]:
    return {name: f"{getattr(one, field):.1%}" for field, name in RATES.items()} | {
        "AUC": _cell(getattr(one, "auc", None)),
        "Pearson": _cell(getattr(one, "pearson", None), ".3f"),
        "p": _cell(getattr(one, "pearson_p", None), ".1e"),
    }


def _classifiers(heading: str, by_name: Mapping[str, "Rates"]) -> None:
    rows = {
        name: {"Items": _cell(getattr(one, "items", None), ",")} | _figures(one)
        for name, one in by_name.items()
    }
    columns = [column for column in next(iter(rows.values())) if any(row[column] for row in rows.values())]
    _table([[heading, *columns], *([name, *map(row.__getitem__, columns)] for name, row in rows.items())])


def _table(rows: Sequence[Sequence[str]], numbers_from: int | None = 1) -> None:
    print()
    print_columns(rows, numbers_from=numbers_from)


def _cell(value: float | None, form: str = ".1%") -> str:
    return "" if value is None else format(value, form)


def _short(text: str) -> str:
    line = one_line(text)
    return line if len(line) <= LINE else f"{line[:LINE]}…"

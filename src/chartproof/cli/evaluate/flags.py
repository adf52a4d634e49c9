"""The arguments of each stage. Those that its `prepare` takes have that parameter's name."""

from argparse import ArgumentParser, ArgumentTypeError, _ArgumentGroup
from pathlib import Path

from chartproof.cli import options
from chartproof.cli.localize import SYSTEMS, add_templates

LINES = "a JSONL file, a folder that holds data.jsonl"


def _critic(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, help=f"{LINES}, or TabFact's folder")
    _add_selection(parser, "captions, or items that belong to none", language=True, split=True)
    options.add_estimated(parser)
    parser.add_argument(
        "--tables",
        choices=["given", "read", "both"],
        default="given",
        help="read: from the images; both: set the two side by side",
    )
    parser.add_argument(
        "--stop-early", action="store_true", help="save votes, at the price of AUC and the sweep"
    )
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw precision against recall")
    _add_bleurt(parser)
    _add_run(parser)
    options.add_model(parser, rewrite=False, writer=False)


def _summaries(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, help=f"{LINES}, or Chart-to-Text's or SciCap's")
    _add_selection(parser, "charts", split=True)
    parser.add_argument(
        "--collection",
        choices=["first-sentence", "single-sentence", "100-words"],
        default="first-sentence",
        help="of SciCap (default first-sentence)",
    )
    parser.add_argument("--tables", choices=["given", "read"], default="given", help="read: from the images")
    parser.add_argument("--drafts", nargs="*", metavar="NAME", help="use the data's model_summaries, or some")
    parser.add_argument(
        "--judge",
        choices=["same", "code", "model"],
        default="same",
        help="the critic that scores the texts (default: the one that selects them)",
    )
    options.add_writing(parser)
    _add_bleurt(parser)
    _add_run(parser)
    options.add_model(parser)


def _derender(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, nargs="+", help=f"{LINES}, or Chart-to-Text's")
    _add_selection(parser, "images", split=True)
    parser.add_argument(
        "--sentences", action="store_true", help="check a summary of each against the true table"
    )
    parser.add_argument("--worst", type=_count, default=0, metavar="N", help="list the N worst readings")
    _add_run(parser)
    options.add_derenderer(parser)
    options.add_connection(parser.add_argument_group("using a language model (none is needed)"))


def _inflection(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, help="a JSONL file, or a folder of them")
    _add_selection(parser, "items", language=True)
    options.add_lexicon(parser)
    _add_run(parser, spends=False)


def _dialog(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, help="SGD's folder, or an exported benchmark")
    _add_selection(parser, "items for each language and split", language=True)
    parser.add_argument(
        "--system",
        action="append",
        metavar="NAME",
        help=f"{SYSTEMS}; may be repeated (default: all, or with no model those that need none)",
    )
    parser.add_argument(
        "--d2t-checkpoint", metavar="NAME", help="a seq2seq model to be d2t: a folder, or a name on the hub"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for drawing the names (default 0)")
    parser.add_argument("--export", type=Path, metavar="FILE", help="write the benchmark, and run no system")
    add_templates(parser)
    options.add_lexicon(parser)
    _add_run(parser)
    options.add_connection(parser.add_argument_group("using a language model (for nmt, d2t and tmpl+G)"))


def _compare(parser: ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", type=Path, help="the folder of the run to compare with")
    parser.add_argument("b", metavar="B", type=Path, help="the folder of the new run")
    _add_part(parser)
    parser.add_argument("--html", type=Path, metavar="FILE", help="write a report, with plots, as one page")
    parser.add_argument(
        "--examples", type=_count, default=5, metavar="N", help="of each kind of change (default 5)"
    )
    _add_gate(parser, "exit 1 if B less A is under this, such as f1=-0.01")
    options.add_json(parser)


STAGES = {
    "critic": ("compare the critic's verdicts with labels", _critic),
    "summaries": ("score summaries, whole and stage by stage", _summaries),
    "derender": ("compare the tables read from images with the true ones", _derender),
    "inflection": ("compare the forms of names with attested ones", _inflection),
    "dialog": ("compare systems that say dialogue acts in another language", _dialog),
    "compare": ("show how two saved runs differ", _compare),
}


def _add_selection(
    parser: ArgumentParser, units: str, *, language: bool = False, split: bool = False
) -> None:
    _add_part(parser)
    parser.add_argument("--limit", type=_count, metavar="N", help=f"a fixed sample of N {units}")
    if language:
        parser.add_argument("--language", "--lang", metavar="L", help="only the items in this language")
    if split:
        parser.add_argument(
            "--split",
            choices=["train", "val", "test"],
            default="test",
            help="of a published set (default test)",
        )


def _add_part(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--part", choices=["all", "tune", "held-out"], default="all", help="held-out is a fixed third"
    )


def _add_bleurt(parser: ArgumentParser) -> None:
    parser.add_argument("--bleurt", metavar="CHECKPOINT", help="also score with this BLEURT checkpoint")


def _add_run(parser: ArgumentParser, *, spends: bool = True) -> None:
    group = parser.add_argument_group("the run")
    group.add_argument("--out", type=Path, metavar="FOLDER", help="save the run here, or go on with it")
    _add_gate(group, "exit 1 if a figure is under this, such as f1=0.8")
    if spends:
        options.add_dry_run(group)
    options.add_json(group)


def _add_gate(parser: ArgumentParser | _ArgumentGroup, about: str) -> None:
    parser.add_argument(
        "--fail-under", action="append", default=[], metavar="[METRIC=]N", help=f"{about}; may be repeated"
    )


def _count(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise ArgumentTypeError(f"{text!r} should be a whole number above 0")
    return int(text)

"""Measures of a text against references: BLEU, chrF and BLEURT. The first two run from 0 to 1."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from chartproof.errors import InputError, ModelError
from chartproof.evaluation.extra import needed_for
from chartproof.evaluation.statistics import Statistic

Bleurt = Callable[[str, Sequence[str]], float]


def require_sacrebleu() -> Any:
    with needed_for("BLEU and chrF"):
        import sacrebleu
    return sacrebleu


def sentence_bleu(text: str, references: Sequence[str]) -> float:
    return float(require_sacrebleu().sentence_bleu(text, references, tokenize="intl").score / 100)


def corpus_statistics(
    texts: Sequence[str], references: Sequence[Sequence[str]], *, tokenize: str, lowercase: bool = False
) -> dict[str, Statistic]:
    """Over the texts that have references. With none there are no figures."""
    places = [place for place, own in enumerate(references) if own]
    if not places:
        return {}
    sacrebleu = require_sacrebleu()
    streams = list(zip_longest(*(references[place] for place in places)))  # sacrebleu skips a None

    def statistic(metric: Any) -> Statistic:
        # These two calls are what sacrebleu's own bootstrap is made of.
        counts = np.array(metric._extract_corpus_statistics([texts[place] for place in places], streams))
        return lambda weights: (
            metric._compute_score_from_stats((weights[places] @ counts).tolist()).score / 100
            if weights[places].any()
            else np.nan
        )

    return {
        "bleu": statistic(sacrebleu.BLEU(tokenize=tokenize, lowercase=lowercase, force=True)),
        "chrf": statistic(sacrebleu.CHRF(lowercase=lowercase)),
    }


def open_bleurt(checkpoint: str) -> Bleurt:
    """A scorer of a text by its best reference."""
    google = (Path(checkpoint) / "bleurt_config.json").is_file()
    score = _by_google(checkpoint) if google else _by_transformers(checkpoint)
    return lambda text, references: max(score(text, reference) for reference in references)


def _by_google(folder: str) -> Callable[[str, str], float]:
    try:
        from bleurt.score import BleurtScorer  # type: ignore[import-not-found]
    except ImportError:
        command = "pip install git+https://github.com/google-research/bleurt.git"
        raise InputError(f"{folder} is in Google's format, which needs its library: {command}") from None
    scorer = BleurtScorer(folder)
    return lambda text, reference: float(scorer.score(references=[reference], candidates=[text])[0])


def _by_transformers(checkpoint: str) -> Callable[[str, str], float]:
    with needed_for("BLEURT checkpoints", extra="transformers"):
        import torch
        from transformers import AutoModelForSequenceClassification, AutoTokenizer
    try:
        model = AutoModelForSequenceClassification.from_pretrained(checkpoint).eval()
        tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise ModelError(f"The BLEURT checkpoint {checkpoint} cannot be loaded: {cause}") from None
    if model.config.num_labels != 1:
        raise InputError(f"{checkpoint} gives {model.config.num_labels} scores, but BLEURT gives one.")
    room = min(tokenizer.model_max_length, model.config.max_position_embeddings)

    def score(text: str, reference: str) -> float:
        pair = tokenizer([reference], [text], truncation=True, max_length=room, return_tensors="pt")
        with torch.inference_mode():
            return float(model(**pair).logits)

    return score

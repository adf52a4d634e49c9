"""Finding and reading the text in an image, with RapidOCR's models."""

import functools
import re
import threading
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from chartproof.chart.words import load
from chartproof.claims.resources import words as word_lists
from chartproof.derender import runtime
from chartproof.derender.look.crops import Crop, cut, merged, missed
from chartproof.derender.look.pixels import Array, difference
from chartproof.derender.look.text import Text

MAX_TEXTS = 400  # more is a page of text, and reading it all would take long

_LEAST_SCORE = 0.5
_KEY_END = re.compile(r"[·•●■] ?(?=.)|[-–—]+(?: (?=.)|(?=[^\W\d]))")
_TICK_MARK = re.compile(r"(?<=[\w%])(?: \.| ?[-–—_·])$")
_running = threading.Lock()


def read_texts(pixels: Array) -> list[Text]:
    """Every line of text in an RGB image, top to bottom."""
    with _running, runtime.failures_of("OCR"):
        quads = _engine()(_strokes(pixels)).boxes
        quads = merged([] if quads is None else quads[:MAX_TEXTS])
        texts = _recognize(crop for quad in quads for crop in cut(pixels, quad))
        texts += _recognize(missed(pixels, texts), least_score=0.9)
    return sorted(texts, key=lambda text: (text.box.top, text.box.left))


@functools.cache
def _engine() -> Any:
    runtime.library()  # before RapidOCR imports it with its telemetry on
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Global.use_rec": False,  # it would turn a lone digit on its side, and an axis title upside down
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
            "Det.limit_side_len": 544,
            "Rec.rec_img_shape": [3, 48, 48],  # else each tick is padded to 320 pixels
            "Rec.rec_batch_num": 1,
        }
    )


def _strokes(pixels: Array) -> Array:
    """Thin strokes in black on white. Beside large patches of colour, the detector overlooks small text."""
    ground = cv2.medianBlur(pixels, max(pixels.shape) // 80 * 2 + 9)
    ink = difference(cv2.absdiff(pixels, ground), (0, 0, 0))
    # The detector enlarges the shorter side to a fixed size, which would make a thin strip enormous.
    ink = np.pad(ink, [(0, max(2 * max(ink.shape) // 5 - side, 0)) for side in ink.shape])
    return np.asarray(cv2.cvtColor(255 - cv2.convertScaleAbs(ink, alpha=1.3), cv2.COLOR_GRAY2BGR))


def _recognize(found: Iterable[Crop], least_score: float = _LEAST_SCORE) -> list[Text]:
    """Of the ways up that a text may have, the one that reads most surely wins."""
    texts = []
    for text, crops in found:
        readings = []
        for crop in crops:
            result = _engine().recognize_txt([np.ascontiguousarray(crop[..., ::-1])])
            readings.append((float(result.scores[0]), " ".join(result.txts[0].split())))
            if readings[-1][0] > 0.97:
                break
        score, words = max(readings)
        # An icon or a marker comes back as a lone sign or ideograph.
        if score >= least_score and (len(words) > 1 or (words.isascii() and words.isalnum())):
            text = replace(text, words=words, score=score)
            texts.append(_trimmed(text) if text.level else _rejoined(text))
    return texts


def _trimmed(text: Text) -> Text:
    """Without the end of a legend's key before it, or a tick mark after it."""
    words, box, spaces = text.words, text.box, text.spaces
    if spaces and (key := _KEY_END.match(words)):
        words, box, spaces = words[key.end() :], box._replace(left=spaces[0][1]), spaces[1:]
    if tick := _TICK_MARK.search(words):
        words, box, spaces = (
            words[: tick.start()],
            box._replace(right=spaces[-1][0]) if spaces else box,
            spaces[:-1],
        )
    return replace(text, words=words, box=box, spaces=spaces)


def _rejoined(text: Text) -> Text:
    """Turned letters are often set unevenly, and OCR then parts a word: "m illions", "Num ber"."""

    def is_word(letters: str) -> bool:
        return letters.lower() in _known_words() or letters.lower().removesuffix("s") in _known_words()

    def join(gap: re.Match[str]) -> str:
        before, after = gap[1], gap[2]
        stray = (
            any(len(part) == 1 and part.lower() not in "ai" for part in (before, after))
            and len(before + after) > 4
        )
        whole = is_word(before + after) and not (is_word(before) and is_word(after))
        return before if whole or (stray and not is_word(before) and not is_word(after)) else gap[0]

    return replace(text, words=re.sub(r"([A-Za-z]+) (?=([a-z]+))", join, text.words))


@functools.cache
def _known_words() -> frozenset[str]:
    """The words for measures, units and scales, which are those that an axis's title must not lose."""
    lists = load("units"), word_lists("nouns"), word_lists("synonyms")
    return frozenset(re.findall(r"[a-z]{2,}", str(lists).lower()))

"""From the detector's rough boxes to exact ones, each with a picture of its text that can be read."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import cv2
import numpy as np

from chartproof.derender.look.pixels import (
    Array,
    Box,
    Colour,
    depth,
    difference,
    middle_colour,
    pieces,
    runs,
    widened,
)
from chartproof.derender.look.text import Text

Crop = tuple[Text, list[Array]]  # a text with no words yet, and its picture in each way up that it may have

_LEVEL = 12  # degrees within which text counts as level, or as upright
_MOST_BLOTS = 8000  # more is a photograph


def merged(quads: Iterable[Array]) -> list[Array]:
    """The detector cuts upright text into pieces that overlap."""
    found: list[Array] = []
    for quad in quads:
        box = _around(quad)
        for index, other in enumerate(map(_around, found)):
            upright = min(box.height / box.width, other.height / other.width) > 1.3
            in_line = (
                abs(box.x - other.x) < 0.3 * box.width and box.top < other.bottom and other.top < box.bottom
            )
            if upright and in_line and max(box.height / box.width, other.height / other.width) > 2.5:
                left, top, right, bottom = Box.around([box, other])
                found[index] = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
                break
        else:
            found.append(quad)
    return found


def cut(pixels: Array, quad: Array) -> Iterator[Crop]:
    sides = [quad[1] - quad[0], quad[3] - quad[0]]
    short, long = sorted(sides, key=lambda side: float(np.hypot(*side)))
    height, length = float(np.hypot(*short)), float(np.hypot(*long))
    angle = (np.degrees(np.arctan2(-long[1], long[0])) + 90) % 180 - 90  # rising to the right is positive
    box = _around(quad)
    if height < 4:
        return
    if abs(angle) < _LEVEL or (length < 1.7 * height and abs(angle) > 90 - _LEVEL) or length < 1.2 * height:
        yield from _level(pixels, box.grown(2, 1))
        return
    angle = 90 if abs(angle) > 90 - _LEVEL else angle
    turn = cv2.getRotationMatrix2D((box.x, box.y), -angle, 2)
    turn = turn + np.array([[0, 0, length - box.x], [0, 0, height - box.y]])
    size = round(2 * length), round(2 * height)
    crop = cv2.warpAffine(pixels, turn, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    text = Text("", box, size=0.55 * height, angle=float(angle), ground=_ground(crop))
    yield text, [crop, crop[::-1, ::-1]] if angle == 90 else [crop]


def _level(pixels: Array, box: Box) -> Iterator[Crop]:
    """The detector's box may take in a legend's keys, or several ticks. Each stretch of letters is a text."""
    crop = pixels[box.area]
    left, top = box.area[1].start, box.area[0].start
    ground = _ground(crop)
    contrast = difference(crop, ground)
    letters = _letters(crop, ground, Box(0, 0, pixels.shape[1], len(pixels)).moved(-left, -top))
    if not letters.any():
        yield Text("", box.grown(-0.15 * box.height), 0.6 * box.height, ground=ground), [crop]
        return
    size = Box.of(letters).height
    foreign = widened((contrast > 0.3 * contrast.max()) & ~widened(letters, 1), 1) & ~letters
    crop = np.where(foreign[..., None], np.array(ground, np.uint8), crop)
    thickness = letters.sum(axis=0)
    for start, end in runs((thickness > 0) & (thickness <= 0.4 * size)):
        if end - start > 1.4 * size:  # a line's key may touch its name
            letters[:, start:end] = False
    lines: list[list[tuple[int, int]]] = [[]]
    for start, end in runs(letters.any(axis=0), bridge=max(1, round(0.15 * size))):
        if end - start > 0.45 * size and _is_key(letters[:, start:end], size) and end < 0.9 * crop.shape[1]:
            lines.append([])
        elif lines[-1] and start - lines[-1][-1][1] > 0.9 * size:
            lines.append([(start, end)])
        else:
            lines[-1].append((start, end))
    for line in filter(None, lines):
        start, end = line[0][0], line[-1][1]
        tight = Box.of(letters[:, start:end]).moved(left + start, top)
        if tight.height < 4:
            continue
        spaces = [(left + a, left + b) for (_, a), (b, _) in pairwise(line)]
        strongest = contrast[:, start:end] >= 0.85 * contrast[:, start:end][letters[:, start:end]].max()
        colour = middle_colour(crop[:, start:end][strongest & letters[:, start:end]])
        text = Text("", tight, tight.height, ground=ground, ink=colour, spaces=tuple(spaces))
        yield text, [_framed(crop[:, max(start - 2, 0) : end + 2], text)]


def _letters(crop: Array, ground: Colour, image: Box) -> Array:
    """The ink without the bars, lines, keys and other text that cross the crop's edge."""
    contrast = difference(crop, ground)
    ink: Array = contrast > max(0.3 * contrast.max(), 10)
    edges = {(side, at) for side, at in enumerate((0, 0, crop.shape[1], len(crop))) if at != image[side]}

    def inner(ink: Array) -> Array:
        labels, blots = pieces(ink)
        return np.isin(labels, [i for i, blot in enumerate(blots, 1) if not edges & {*enumerate(blot)}])

    clear = inner(ink)
    if not clear.any() or (clear == ink).all():
        return clear
    # A letter may touch such a thing. Another colour parts them.
    seen = crop.astype(np.float32) - ground
    hue = np.median(seen[clear & (contrast >= np.quantile(contrast[clear], 0.6))], axis=0)
    off_hue = np.linalg.norm(np.cross(seen, hue / max(np.linalg.norm(hue), 1)), axis=2)
    ink &= clear | (off_hue < 12 + 0.15 * np.linalg.norm(seen, axis=2))
    clear = inner(ink)
    band = Box.of(clear)
    if band.height < 0.3 * len(crop):
        return np.zeros_like(clear)
    # In the same colour, a letter is told from a bar or a rule by its open shape.
    rest = ink & ~clear
    rest[: int(band.top)] = rest[int(band.bottom) :] = False
    labels, blots = pieces(rest)
    for index, blot in enumerate(blots, 1):
        if (
            blot.height > 0.55 * band.height
            and 0.25 < (labels[blot.area] == index).mean() < 0.7
            and blot.left > 0
        ):
            clear |= labels == index
    return clear


def _is_key(ink: Array, size: float) -> bool:
    """A legend's key is a box, a solid blot or a long dash. Letters are thin strokes."""
    _, blots = pieces(ink)
    box = Box.of(ink)
    patch = ink[box.area]
    if (
        min(patch.shape) > 4
        and len(blots) == 1
        and min(edge.mean() for edge in (patch[0], patch[-1], patch[:, 0], patch[:, -1])) > 0.85
    ):
        return True
    if box.width > size and (patch.mean(axis=1)[len(patch) // 2] > 0.95) and ink[:, [0, -1]].sum() <= size:
        return True
    return len(blots) == 1 and depth(ink).max() >= max(0.27 * size, 3) and ink[box.area].mean() > 0.5


def missed(pixels: Array, texts: list[Text]) -> Iterator[Crop]:
    """The detector often misses a lone digit. Look for blots like the short numbers in line with them."""
    numbers = [text for text in texts if text.level and len(text.words) < 9 and text.words[0].isdigit()]
    ground = _ground(pixels)
    labels, blots = pieces(difference(pixels, ground) > 50)
    if len(blots) > _MOST_BLOTS:
        return
    for blot in blots:
        if not (5 <= blot.height <= 40 and 0.15 < blot.width / blot.height < 1):
            continue
        if not any(
            abs(blot.height - other.size) <= 0.25 * other.size
            and min(abs(blot.right - other.box.right), abs(blot.x - other.box.x), abs(blot.y - other.box.y))
            < 3
            for other in numbers
        ) or any(text.box.grown(2).holds(blot.x, blot.y) for text in texts):
            continue
        if len(np.unique(labels[blot.grown(3, 2).area])) == 2 and not _is_key(
            labels[blot.area] > 0, blot.height
        ):
            text = Text("", blot, blot.height, ground=ground)
            yield text, [_framed(pixels[blot.grown(2, 0.3 * blot.height).area], text)]


def _framed(crop: Array, text: Text) -> Array:
    margin = round(0.3 * text.size)
    return np.asarray(cv2.copyMakeBorder(crop, 0, 0, margin, margin, cv2.BORDER_CONSTANT, value=text.ground))


def _ground(crop: Array) -> Colour:
    return middle_colour(np.concatenate([crop[0], crop[-1], crop[:, 0], crop[:, -1]]))


def _around(quad: Array) -> Box:
    return Box(*quad.min(axis=0).tolist(), *quad.max(axis=0).tolist())

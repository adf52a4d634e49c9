"""Opening a chart's image: whatever its format and mode, the result is upright, opaque RGB."""

import io
import os
import re
import warnings
from pathlib import Path
from typing import BinaryIO, TypeGuard

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps, UnidentifiedImageError

from chartproof.errors import InputError

Bytes = bytes | bytearray | memoryview
File = str | os.PathLike[str] | Bytes | BinaryIO

MAX_BYTES = 50_000_000
MAX_PIXELS = 50_000_000

_CLEAR_MAJORITY = 4  # most charts are drawn for a white page, and a black one would hide all their text
_FRAME_CORNERS = 50  # as many as a white panel with a transparent, rounded margin may have
_FORMATS = "PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF"  # of Pillow's others, some run outside programs
_SIGNATURE_BYTES = 16
_SIGNATURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*", re.DOTALL
)
# Pictures that cannot be opened are here too, so that their error speaks of images and not of tables.
_SUFFIX = re.compile(r"\.(png|jpe?g|gif|webp|bmp|tiff?|avif|heic|svg|eps|pdf)", re.IGNORECASE)


def is_image(source: object) -> bool:
    """Whether the source is meant as an image. It may still be missing or damaged."""
    if isinstance(source, Bytes):
        return bool(_SIGNATURE.match(bytes(source[:_SIGNATURE_BYTES])))
    if _is_stream(source):
        return is_image(_peek(source))
    if not isinstance(source, str | os.PathLike):
        return isinstance(source, Image.Image)
    path = Path(source)
    if _SUFFIX.fullmatch(path.suffix):
        return True
    try:
        # A pipe can be read only once.
        return path.is_file() and is_image(_first_bytes(path, _SIGNATURE_BYTES))
    except OSError:
        return False


def open_image(source: File | Image.Image) -> Image.Image:
    """Decode a file's image (the first frame of an animation), or copy one that is open."""
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else "The image"
    try:
        image = source if isinstance(source, Image.Image) else _identify(_content(source, name))
        if image.width * image.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        if 0 in image.size:
            raise InputError(f"{name} has no pixels. Give an image of a chart.")
        return _to_rgb(_upright(image))
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(f"{name} has over {MAX_PIXELS // 10**6} million pixels. Scale it down.") from error
    except UnidentifiedImageError as error:
        raise InputError(
            f"{name} is damaged, or is none of {', '.join(_FORMATS)}. Export the chart again as a PNG."
        ) from error
    except Exception as error:  # Pillow's decoders raise many types on damaged data
        raise InputError(f"{name} is damaged or cut short ({error}). Export the chart again.") from error


def _is_stream(source: object) -> TypeGuard[BinaryIO]:
    return callable(getattr(source, "read", None))


def _peek(stream: BinaryIO) -> bytes:
    """A stream's first bytes, which are left in it for whoever reads it next. Text has none."""
    try:
        if isinstance(stream, io.BufferedIOBase) and hasattr(stream, "peek"):  # a pipe or a response too
            return bytes(stream.peek(_SIGNATURE_BYTES))
        if not stream.seekable() or not isinstance(stream.read(0), bytes):
            return b""
        place, start = stream.tell(), stream.read(_SIGNATURE_BYTES)
        stream.seek(place)
    except (AttributeError, OSError, ValueError):
        return b""
    return start


def _content(source: File, name: str) -> bytes:
    try:
        if isinstance(source, str | os.PathLike):
            source = _first_bytes(Path(source), MAX_BYTES + 1)
        data = source if isinstance(source, Bytes) else source.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{name} cannot be read ({error.strerror}). Check the path.") from error
    if not data:
        raise InputError(f"{name} is empty. Give an image of a chart.")
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES // 10**6} MB. Scale it down or save it as a PNG.")
    return bytes(data)


def _first_bytes(path: Path, count: int) -> bytes:
    with path.open("rb") as file:
        return file.read(count)


def _identify(data: bytes) -> Image.Image:
    """Read the header only. Pillow's warning about size is left out, as our own limit is lower."""
    with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
        return Image.open(io.BytesIO(data), formats=_FORMATS)


def _upright(image: Image.Image) -> Image.Image:
    image.load()  # so that an error below is about the EXIF block, not the pixels
    try:
        return ImageOps.exif_transpose(image)
    except SyntaxError:
        return image


def _to_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # deeper than 8 bits, which `convert` would clip to white
        levels = image.convert("F")
        scale = 255 / (levels.getextrema()[1] or 1)  # type: ignore[operator]
        grey = levels.point(lambda level: level * scale + 0.5).convert("L")
        if image.has_transparency_data:
            grey.putalpha(image.convert("RGBA").getchannel("A"))
        image = grey
    if not image.has_transparency_data:
        return image.convert("RGB")
    image = image.convert("RGBA")
    page = Image.new("RGB", image.size, "black" if _has_light_lettering(image) else "white")
    page.paste(image, mask=image)
    return page


def _has_light_lettering(image: Image.Image) -> bool:
    """Whether a transparent image was drawn for a dark page.

    Bars, panels and grid lines may have any shade, but their outlines are straight. The corners where grey
    ink meets transparency belong mostly to letters. Each corner counts by the darkest ink around it, since
    dark letters in a GIF keep a pale fringe from the page that they were drawn on.
    """
    alpha = image.getchannel("A")
    corners = alpha.filter(ImageFilter.Kernel((3, 3), [0, 0, 0, 0, 1, -1, 0, -1, 1], scale=1))
    ImageDraw.Draw(corners).rectangle((0, 0, image.width - 1, image.height - 1), outline=0)  # left unfiltered
    grey = image.convert("HSV").getchannel("S").point(lambda saturation: 255 if saturation < 50 else 0)
    ink = ImageChops.lighter(image.convert("L"), alpha.point(lambda opacity: 0 if opacity else 255))
    letters = ImageChops.darker(ImageChops.darker(corners, alpha), grey)
    shades = ink.filter(ImageFilter.MinFilter(3)).histogram(mask=letters)
    return sum(shades[170:]) > max(_CLEAR_MAJORITY * sum(shades[:170]), _FRAME_CORNERS)

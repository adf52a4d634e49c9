"""Short names for what shapes a reading, to key caches with."""

import hashlib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

_PACKAGE = Path(__file__).parents[1]


def of_image(image: "Image") -> str:
    return f"{image.width}x{image.height} {hashlib.sha256(image.tobytes()).hexdigest()}"


@cache
def of_code(*patterns: str) -> str:
    """A hash of files in the package. An install from git changes its code without changing its version."""
    digest = hashlib.sha256()
    for path in sorted(path for pattern in patterns for path in _PACKAGE.glob(pattern)):
        digest.update(path.read_bytes())
    return digest.hexdigest()

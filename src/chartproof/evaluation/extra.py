"""Libraries that a plain install lacks."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from chartproof.errors import InputError


@contextmanager
def needed_for(purpose: str, extra: str = "eval") -> Iterator[None]:
    """Around the import of a library that comes with an extra."""
    try:
        yield
    except ImportError as error:
        library = (error.name or "").partition(".")[0].replace("sklearn", "scikit-learn")
        raise InputError(f"{purpose} need {library}. Install it: pip install 'chartproof[{extra}]'") from None


def installed() -> bool:
    """Whether the eval extra is. The critic's basic rates are given without it."""
    return all(map(find_spec, ("scipy", "sklearn", "sacrebleu")))

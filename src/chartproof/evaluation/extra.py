"""The statistics libraries, which a plain install lacks."""

from collections.abc import Iterator
from contextlib import contextmanager

from chartproof.errors import InputError


@contextmanager
def needed_for(purpose: str) -> Iterator[None]:
    """Around the import of a library of the eval extra."""
    try:
        yield
    except ImportError as error:
        library = (error.name or "").partition(".")[0].replace("sklearn", "scikit-learn")
        raise InputError(f"{purpose} need {library}. Install it: pip install 'chartproof[eval]'") from None

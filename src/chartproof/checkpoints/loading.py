"""Each model is loaded once a process, and runs on one thread, as torch spreads a pass over every core."""

import asyncio
import contextvars
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, lru_cache
from logging import ERROR
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from chartproof.checkpoints import files
from chartproof.errors import ModelError

T = TypeVar("T")
Kind = Literal["seq2seq", "classifier"]
Style = Literal["text", "tapas", "tapex"]  # how it takes a table

_MOST_MODELS = 4
_USUAL_ROOM = 512  # for a checkpoint that states no limit
_NO_LIMIT = 10**6  # transformers writes "none" as a huge number


class Loaded(NamedTuple):
    model: Any
    tokenizer: Any
    style: Style

    @property
    def room(self) -> int:
        """The most tokens in one input."""
        limits = self.tokenizer.model_max_length, getattr(self.model.config, "max_position_embeddings", 0)
        return min((limit for limit in limits if 0 < limit < _NO_LIMIT), default=_USUAL_ROOM)

    def can_spell(self, text: str) -> bool:
        """Whether the tokenizer has all of a text's characters."""
        tokenizer = self.tokenizer
        return tokenizer.unk_token_id not in tokenizer.convert_tokens_to_ids(tokenizer.tokenize(text))


async def in_turn(work: Callable[[], T]) -> T:
    """Run on the checkpoints' thread. Work whose caller is cancelled before its turn is never done."""
    context = contextvars.copy_context()
    return await asyncio.wrap_future(_thread(os.getpid()).submit(context.run, work))


def load(name: str, kind: Kind) -> Loaded:
    """To be called `in_turn`."""
    folder = files.folder_of(name)
    try:
        return _load(folder, files.fingerprint(folder), kind)
    except Exception as error:  # transformers, tokenizers and safetensors each have errors of their own
        cause = first_line(error).replace(str(folder), files.short_name(name))
        raise ModelError(f"{files.short_name(name)} cannot be loaded as a {kind} model: {cause}") from error


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


@cache
def _thread(pid: int) -> ThreadPoolExecutor:
    """By process id, because a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(1, "chartproof-checkpoints")


@lru_cache(_MOST_MODELS)
def _load(folder: Path, fingerprint: str, kind: Kind) -> Loaded:
    if not any(folder.glob("*.safetensors")):
        raise ValueError("it has no safetensors file. Other formats can run code, so convert it first.")
    from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoModelForSequenceClassification

    auto = AutoModelForSeq2SeqLM if kind == "seq2seq" else AutoModelForSequenceClassification
    with _quietly():
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        config.transformers_weights = None  # it could name a pickle
        model, report = auto.from_pretrained(
            folder,
            config=config,
            dtype="float32",
            use_safetensors=True,
            trust_remote_code=False,
            ignore_mismatched_sizes=True,  # they are refused below, in plainer words
            output_loading_info=True,
        )
        style = _style(folder, config)
        tokenizer = _tokenizer(folder, style)
    # transformers makes up what is missing, and such a model would pass sentences at random.
    if missing := [*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])]:
        raise ValueError(f"it lacks weights such as {min(missing)}. Give one that was trained for the task.")
    if "1" not in "".join(tokenizer.tokenize("1")):
        raise ValueError("it has no vocabulary. Save the tokenizer in the same folder.")
    return Loaded(model, tokenizer, style)


def _style(folder: Path, config: Any) -> Style:
    """TAPEX is a BART, known by its tokenizer's class or by its own word for "refuted"."""
    from transformers.models.auto.tokenization_auto import get_tokenizer_config

    if config.model_type == "tapas":
        return "tapas"
    tokenizer = get_tokenizer_config(folder).get("tokenizer_class")
    is_tapex = tokenizer == "TapexTokenizer" or "Refused" in config.id2label.values()
    return "tapex" if config.model_type == "bart" and is_tapex else "text"


def _tokenizer(folder: Path, style: Style) -> Any:
    from transformers import AutoTokenizer

    options: dict[Style, dict[str, Any]] = {
        "text": {},
        "tapas": {"min_question_length": None, "max_question_length": None},  # else it may drop the sentence
        "tapex": {"tokenizer_type": "bart"},  # transformers 5 no longer has TAPEX's own
    }
    # Split, so that "</s>" in a label stays text.
    return AutoTokenizer.from_pretrained(
        folder, split_special_tokens=True, trust_remote_code=False, **options[style]
    )


@contextmanager
def _quietly() -> Iterator[None]:
    """With no progress bar, and no report of what `_load` checks itself."""
    from transformers.utils import logging

    verbosity = logging.get_verbosity()
    hook = logging.set_tqdm_hook(lambda bar, args, keywords: bar(*args, **keywords | {"disable": True}))
    logging.set_verbosity(ERROR)
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)

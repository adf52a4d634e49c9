"""Text from text, by a checkpoint such as T5 or BART."""

from dataclasses import dataclass
from typing import NamedTuple

from chartproof.checkpoints import files
from chartproof.checkpoints.loading import first_line, in_turn, load
from chartproof.errors import ModelError

MAX_TOKENS = 128  # as in the ChaTS-Pi paper
_CHARACTERS_A_TOKEN = 50  # more than any has, so that text far past the limit need not be tokenized


class Sample(NamedTuple):
    text: str
    finished: bool


class Generation(NamedTuple):
    samples: list[Sample]
    read_all: bool  # or only the start of the source
    knew_all: bool  # of the source's characters


@dataclass(frozen=True)
class Seq2Seq:
    name: str
    max_tokens: int | None = None

    def __post_init__(self) -> None:
        files.require(self.name)

    async def generate(self, source: str, n: int = 1, *, temperature: float = 0) -> Generation:
        """The same call gives the same samples. At temperature 0 there is only one."""
        return await in_turn(lambda: self._generate(source, n, temperature))

    def _generate(self, source: str, n: int, temperature: float) -> Generation:
        loaded = load(self.name, "seq2seq")
        import torch

        tokenizer, room, limit = loaded.tokenizer, loaded.room, self.max_tokens or MAX_TOKENS
        start = source[: room * _CHARACTERS_A_TOKEN]
        inputs = tokenizer(
            start, truncation=True, max_length=room, return_token_type_ids=False, return_tensors="pt"
        )
        sampling = {"temperature": temperature, "num_return_sequences": n} if temperature else {}
        try:
            with torch.random.fork_rng(devices=[]):
                torch.default_generator.manual_seed(0)
                outputs = loaded.model.generate(
                    **inputs, **sampling, do_sample=bool(temperature), num_beams=1, max_new_tokens=limit
                )
        except (RuntimeError, ValueError, IndexError) as error:
            raise ModelError(f"{files.short_name(self.name)} failed: {first_line(error)}") from error
        # Some checkpoints force an end token at the limit, so only one that stopped short of it is whole.
        samples = [
            Sample(
                " ".join(tokenizer.decode(tokens, skip_special_tokens=True).split()),
                finished=len(tokens) <= limit or tokens[-1] == tokenizer.pad_token_id,
            )
            for tokens in outputs.tolist()
        ]
        read_all = start == source and len(tokenizer(start, verbose=False).input_ids) <= room
        return Generation(samples, read_all, loaded.can_spell(start))

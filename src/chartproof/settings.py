"""Settings come from arguments, then CHARTPROOF_* variables, then chartproof.toml."""

import os
import tomllib
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, SecretStr, ValidationError
from pydantic.fields import FieldInfo
from pydantic_settings import (
    BaseSettings,
    EnvSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    TomlConfigSettingsSource,
)

from chartproof.errors import InputError

PREFIX = "CHARTPROOF_"
FILE = "chartproof.toml"
MAX_CANDIDATES = 100
CHECKPOINTS = "writer_checkpoint", "critic_checkpoint"

Length = Literal["alt", "short", "detailed"]
# A folder, or a name on the Hugging Face hub
CheckpointName = Annotated[
    str, Field(min_length=1), BeforeValidator(lambda name: str(name) if isinstance(name, Path) else name)
]


def _with_a_home(path: Path) -> Path:
    try:
        path.expanduser()
    except RuntimeError:
        raise ValueError("should name a home folder that exists after its ~") from None
    return path


Place = Annotated[Path, AfterValidator(_with_a_home)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_ignore_empty=True,
        toml_file=FILE,
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        hide_input_in_errors=True,
    )

    model: str | None = Field(None, min_length=1)
    base_url: str | None = Field(None, pattern=r"^https?://\S+$", repr=False)  # it may hold a password
    api_key: SecretStr | None = None
    preset: Literal["default", "paper"] = "default"
    candidates: int = Field(10, ge=1, le=MAX_CANDIDATES)
    votes: int = Field(8, ge=1, le=100)
    threshold: float = Field(0.75, ge=0, lt=1)
    writer_temperature: float = Field(0.7, ge=0, le=2)
    critic_temperature: float = Field(0.3, ge=0, le=2)
    critic: Literal["code", "model", "auto"] = "auto"
    length: Length = "short"
    rewrite: bool = False
    writer_checkpoint: CheckpointName | None = None
    critic_checkpoint: CheckpointName | None = None
    entailment_label: str | None = Field(None, min_length=1)
    concurrency: int = Field(8, ge=1, le=1000)
    timeout: float = Field(120, gt=0)
    retries: int = Field(4, ge=0, le=20)
    max_tokens: int | None = Field(None, ge=1)
    max_cost: float | None = Field(None, ge=0)  # U.S. dollars
    max_requests: int | None = Field(None, ge=0)
    input_price: float | None = Field(None, ge=0)  # U.S. dollars for a million tokens
    output_price: float | None = Field(None, ge=0)
    prompt_folder: Place | None = None
    prompts: dict[str, PositiveInt] = {}  # versions, by the prompt's name
    derenderer: Literal["auto", "deplot", "vision"] = "auto"
    deplot_folder: Place | None = None
    lexicon: Place | None = None
    cache: bool = True

    @classmethod
    def load(cls, **arguments: Any) -> Self:
        """The settings in force, or an InputError that names the first bad one."""
        _refuse_misspelled_variables(cls.model_fields)
        try:
            return cls(**arguments)
        except ValidationError as error:
            raise InputError(_explain(error, cls.model_fields)) from None
        except (tomllib.TOMLDecodeError, UnicodeDecodeError, OSError) as error:
            raise InputError(f"{FILE} cannot be read: {error}. Correct or remove it.") from None

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, _Variables(settings_cls), TomlConfigSettingsSource(settings_cls)


class _Variables(EnvSettingsSource):
    def decode_complex_value(self, field_name: str, field: FieldInfo, value: str) -> dict[str, str]:
        """CHARTPROOF_PROMPTS is written as the flag is: vote=2,write=3."""
        return versions(value.split(","))


def versions(choices: Iterable[str]) -> dict[str, str]:
    """From choices such as "vote=2"."""
    pairs = (choice.partition("=") for choice in choices)
    return {name.strip(): version.strip().removeprefix("v") for name, _, version in pairs}


def _explain(error: ValidationError, names: Iterable[str]) -> str:
    """The value is never quoted, as it may be a key."""
    problem = error.errors()[0]
    name = str(problem["loc"][0])
    if problem["type"] == "extra_forbidden":
        near = get_close_matches(name, list(names), n=2)
        hint = f"Did you mean {' or '.join(near)}?" if near else f"The settings are {', '.join(names)}."
        return f"There is no setting {name!r}. {hint}"
    rule = problem["msg"].partition("should ")[2].partition(", unable")[0]
    if name == "base_url":
        rule = "start with http:// or https://"
    if name == "prompts":
        rule = "give each prompt's name a version's number, as in vote=2"
    where = f"the argument, {PREFIX}{name.upper()} or {FILE}"
    return f"The setting {name} should {rule or 'be of another type'}. Change it in {where}."


def _refuse_misspelled_variables(names: Iterable[str]) -> None:
    """Only near misses are refused: others use the prefix too (Kubernetes sets CHARTPROOF_PORT)."""
    known = [name.upper() for name in names]
    for variable in os.environ:
        name = variable.removeprefix(PREFIX).upper()
        if not variable.startswith(PREFIX) or name in known:
            continue
        if near := get_close_matches(name, known, n=1, cutoff=0.75):
            raise InputError(f"There is no setting {variable}. Did you mean {PREFIX}{near[0]}?")

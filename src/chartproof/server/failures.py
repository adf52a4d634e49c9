"""One shape for every error. It is OpenAI's, so that the chat route needs no other."""

import logging
import tomllib
from importlib.resources import files

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response

from chartproof.errors import BudgetError, InputError, ModelError
from chartproof.frozen import Frozen

log = logging.getLogger("chartproof.server")

_KINDS = tomllib.loads((files(__package__) / "failures.toml").read_text("utf-8"))


class Problem(Frozen):
    message: str
    type: str
    code: str
    param: str | None


class Error(Frozen):
    """The body of every answer that is not a result. `param` names the field at fault, if one is."""

    error: Problem


class Failure(Exception):
    """A request ends in one of the errors of failures.toml."""

    def __init__(self, name: str, *, param: str | None = None, **slots: object) -> None:
        kind = _KINDS[name]
        self.status: int = kind["status"]
        self.headers: dict[str, str] = dict(kind.get("headers", {}))
        problem = Problem(
            message=kind["message"].format(param=param, **slots),
            type=kind.get("type", "invalid_request_error"),
            code=kind.get("code", name),
            param=param,
        )
        self.body = Error(error=problem)
        super().__init__(problem.message)

    def response(self) -> Response:
        return Response(self.body.model_dump_json(), self.status, self.headers, "application/json")


def failure_of(error: Exception) -> Failure:
    match error:
        case Failure():
            return error
        case BudgetError():
            return Failure("over_budget", cause=error)
        case InputError():
            return Failure("bad_input", cause=error)
        case ModelError():
            return Failure("model_failed", cause=error)
        case ClientDisconnect():
            return Failure("disconnected")
        case HTTPException():
            name = {404: "not_found", 405: "wrong_method"}.get(error.status_code, "bad_input")
            failure = Failure(name, cause=error.detail)
            failure.headers |= error.headers or {}
            return failure
    log.error("A request failed.", exc_info=error)
    return Failure("internal")

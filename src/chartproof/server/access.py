"""Who may use the server: whoever has its key or, if it has none, this machine alone."""

import hashlib
import hmac
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from ipaddress import ip_address
from typing import Annotated

from fastapi import Depends
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.requests import HTTPConnection

from chartproof.errors import InputError
from chartproof.server.failures import Failure

KEY_VARIABLE = "CHARTPROOF_SERVER_KEY"

_HOST = re.compile(r"(?:\[(?P<six>[\da-f:.]+)\]|(?P<name>[\w.]+))(?::\d+)?")
_bearer = HTTPBearer(auto_error=False, description=f"The server's {KEY_VARIABLE}.")


def is_loopback(host: str) -> bool:
    """By its spelling alone: what a name resolves to can be changed by whoever owns it."""
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.lower() == "localhost"


def is_local(connection: HTTPConnection) -> bool:
    """Another site's page shows in Origin or, if its name was pointed at this machine, in Host."""
    host, origin = connection.headers.get("host", "").lower(), connection.headers.get("origin")
    parts = _HOST.fullmatch(host)
    address, port = connection.scope.get("server") or ("", None)
    return (
        parts is not None
        and is_loopback(parts["six"] or parts["name"])
        and (port is None or is_loopback(address))  # a program can send any Host to an outer address
        and origin in (None, f"http://{host}", f"https://{host}")
    )


def key_check(key: str) -> Callable[..., Awaitable[None]]:
    if not re.fullmatch(r"[!-~]+", key):
        raise InputError("The server's key goes in a header. Make it of ASCII characters, with no space.")
    expected = _digest(key)

    async def check(given: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]) -> None:
        if not hmac.compare_digest(_digest(given.credentials if given else ""), expected):
            raise Failure("bad_key")

    return check


def _digest(key: str) -> bytes:
    """Of one length, so that the time of a comparison does not tell even the key's."""
    return hashlib.sha256(key.encode()).digest()

"""Opening the port, and serving on it."""

import socket

import uvicorn
from starlette.types import ASGIApp

from chartproof.errors import InputError
from chartproof.server.access import KEY_VARIABLE, is_loopback

MIN_KEY = 16  # characters
GRACE_SECONDS = 8  # for running requests at shutdown; Docker waits 10


def check_address(host: str, port: int, key: str | None) -> None:
    if not 0 <= port <= 65535:
        raise InputError("The port must be from 1 to 65535, or 0 for any free one.")
    if not is_loopback(host) and len(key or "") < MIN_KEY:
        raise InputError(
            f"Other machines could reach {host!r}, so the server needs an API key. "
            f"Set {KEY_VARIABLE} to a secret of at least {MIN_KEY} characters, or leave out --host."
        )


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            ("127.0.0.1" if host.lower() == "localhost" else host, port),
            family=socket.AF_INET6 if ":" in host else socket.AF_INET,
        )
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (")[0]
        raise InputError(f"Cannot listen on {host}:{port}: {cause}. Give another --port or --host.") from None
    # asyncio sets this only on sockets of its own making. Without it a small answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server_for(app: ASGIApp) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            app,
            log_config=None,
            access_log=False,  # it would show queries; the gate logs each request without them
            server_header=False,
            ws="none",
            timeout_keep_alive=75,  # longer than proxies and clients keep a connection, so they close first
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
    )

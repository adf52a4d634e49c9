"""The PostgreSQL database that a batch and its workers share, and which workers are alive."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from chartproof import __version__
from chartproof.errors import InputError

try:
    import sqlalchemy as sa
    from dbos import DBOS
    from dbos import error as dbos_errors
except ImportError:
    raise InputError("A batch on a database needs DBOS. Install it: pip install 'chartproof[dbos]'") from None

APPLICATION = "chartproof"
SCHEMA = "chartproof"  # not DBOS's usual one, which another application may have at another version
WORKFLOW = "chartproof.job"
# Each queue, with how many of its jobs a worker takes at once. It must not hoard those that take long.
LIGHT, HEAVY = "chartproof.light", "chartproof.heavy"
QUEUES = {LIGHT: 16, HEAVY: 2}

_EXAMPLE = "Give one like postgresql://user@host:5432/name, with any special character percent-encoded."
_WORKERS = f"{SCHEMA}.chartproof_workers_v1"
_SETUP_LOCK = 0x63686172


class Database:
    def __init__(self, address: str, tell: Callable[[str], None]) -> None:
        url = _without_password(address)
        self.url = url.render_as_string()
        self._name = url.set(query={}).render_as_string()
        self._engine = sa.create_engine(url.set(drivername="postgresql+psycopg"), pool_pre_ping=True)
        logger = logging.getLogger("dbos")
        logger.handlers, logger.propagate = [_Relay(tell)], False

    def prepare(self) -> None:
        """Whichever comes first, a worker or a batch, makes the tables."""
        with self._engine.connect() as connection:  # first, so that a wrong address is one error
            DBOS.migrate(self.url, schema=SCHEMA)
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_SETUP_LOCK)))
            columns = "id text PRIMARY KEY, version text NOT NULL, lease_ends timestamptz NOT NULL"
            connection.execute(sa.text(f"CREATE TABLE IF NOT EXISTS {_WORKERS} ({columns})"))
            connection.execute(sa.text(f"DELETE FROM {_WORKERS} WHERE lease_ends < now()"))
            connection.commit()

    def renew(self, worker: str, seconds: float) -> None:
        """By the database's clock, so that the machines' own need not agree."""
        statement = f"""
            INSERT INTO {_WORKERS} VALUES (:id, :version, now() + make_interval(secs => :seconds))
            ON CONFLICT (id) DO UPDATE SET lease_ends = excluded.lease_ends
        """
        with self._engine.begin() as connection:
            connection.execute(sa.text(statement), {"id": worker, "version": __version__, "seconds": seconds})

    def live_workers(self) -> dict[str, str]:
        """Each one's version of chartproof."""
        with self._engine.connect() as connection:
            rows = connection.execute(sa.text(f"SELECT id, version FROM {_WORKERS} WHERE lease_ends > now()"))
            return {row.id: row.version for row in rows}

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.SQLAlchemyError, dbos_errors.DBOSException) as error:
            raise InputError(
                f"The database {self._name} cannot be used: {cause_of(error)}. Check it, and run again."
            ) from None
        finally:
            self._engine.dispose()


def is_outage(error: BaseException) -> bool:
    return isinstance(error, sa.exc.OperationalError)


def cause_of(error: BaseException) -> str:
    """The first line only: the rest quotes the statement, and with it users' data."""
    return str(getattr(error, "orig", None) or error).strip().partition("\n")[0].rstrip(".")


def _without_password(address: str) -> sa.URL:
    """The password moves to the variable where libpq looks for it, so that no library can quote it."""
    try:
        url = sa.make_url(address)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    # A stray @ would make part of the password a part of the host or of the database's name.
    if not (url and url.get_backend_name() in ("postgres", "postgresql") and url.database) or (
        "@" in f"{url.host}{url.database}"
    ):
        raise InputError(f"The database's address is not a PostgreSQL URL. {_EXAMPLE}")
    if password := url.password or url.query.get("password"):
        os.environ["PGPASSWORD"] = str(password)
    query = {"connect_timeout": "10"} | dict(url.difference_update_query(["password"]).query)
    return sa.URL.create("postgresql", url.username, None, url.host, url.port, url.database, query)


class _Relay(logging.Handler):
    """DBOS's warnings as ours: one line each, with no traceback."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        super().__init__(logging.WARNING)
        self._tell = tell

    def emit(self, record: logging.LogRecord) -> None:
        line = record.getMessage().partition("\n")[0]
        # Some of its messages have a traceback written into them.
        self._tell("warning: DBOS: " + line.removesuffix("Traceback (most recent call last):").rstrip(": "))

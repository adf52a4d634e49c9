"""A machine's part in a cluster: taking jobs from the queues, and showing that it is alive."""

import os
import secrets
import socket
import time
from collections.abc import Callable
from typing import Any, NoReturn

from chartproof import __version__
from chartproof.batch.database import APPLICATION, QUEUES, SCHEMA, WORKFLOW, Database, is_outage

# isort: split
from dbos import DBOS, DBOSPortableJSONSerializer

from chartproof.batch.crew import Crew
from chartproof.batch.jobs import Job
from chartproof.batch.recipe import MEANS

_POLL_SECONDS = 0.25
_RENEWALS_A_LEASE = 5


def serve(
    address: str, crew: Crew, own: dict[str, Any], lease: float, tell: Callable[[str], None]
) -> NoReturn:
    """`own` holds the settings that are this machine's, such as where its files are."""
    # Never the same twice: a restarted worker must not seem to be still at its old jobs.
    name = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(3)}"
    database = Database(address, tell)

    # It has no steps: it is done whole or done again, and a step would store each result twice.
    @DBOS.workflow(name=WORKFLOW)
    def work(text: str) -> str:
        job = Job.model_validate_json(text)
        wanted = {key: value for key, value in own.items() if key in job.recipe or key in MEANS}
        return crew.run(job.model_copy(update={"settings": job.settings | wanted})).model_dump_json()

    with database.explaining():
        database.prepare()
        database.renew(name, lease)
        DBOS(
            config={
                "name": APPLICATION,
                "system_database_url": database.url,
                "dbos_system_schema": SCHEMA,
                "executor_id": name,
                "application_version": __version__,  # so that no batch mixes two versions' results
                "serializer": DBOSPortableJSONSerializer(),
                "sys_db_pool_size": 5,
                "log_level": "WARNING",
            }
        )
        DBOS.launch()
        for queue, at_once in QUEUES.items():
            DBOS.register_queue(queue, worker_concurrency=at_once, polling_interval_sec=_POLL_SECONDS)
        tell(f"the worker {name} is ready")
        while True:
            try:
                database.renew(name, lease)
            except Exception as error:
                if not is_outage(error):  # DBOS tells of that, and waits it out too
                    raise
            time.sleep(lease / _RENEWALS_A_LEASE)

"""What the server costs: /v1/check under 50 clients on loopback, against `Pipeline.check` in a plain loop.

Both check the same texts, each about a table of its own, so that no cache answers. The server is
`chartproof serve` as it starts by default. Each client keeps a connection, and waits for each answer.
"""

import http.client
import json
import random
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import count
from threading import Thread

from measure import least, report

from chartproof import Pipeline

CLIENTS = 50
EACH = 3  # requests of one client in one round
ROUNDS = 3


def job(number: int) -> dict:
    chance = random.Random(number)
    rows = [[str(year), chance.randrange(100), chance.randrange(100)] for year in range(2015, 2025)]
    year, north, _ = chance.choice(rows)
    text = f"North was {north} in {year}. South peaked in {year}. North rose from 2015 to 2024."
    return {"table": [["Year", "North", "South"], *rows], "title": "Sales (in million euros)", "text": text}


@contextmanager
def server() -> Iterator[int]:
    command = [sys.executable, "-m", "chartproof", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            greeting = process.stderr.readline()
            Thread(target=process.stderr.read, daemon=True).start()  # a full pipe would stop its log
            match = re.search(r"http://127\.0\.0\.1:(\d+)", greeting) or sys.exit(greeting)
            yield int(match[1])
        finally:
            process.terminate()


def post(port: int, jobs: list[dict]) -> list[int]:
    statuses = []
    with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        for body in jobs:
            connection.request("POST", "/v1/check", json.dumps(body), {"Content-Type": "application/json"})
            response = connection.getresponse()
            response.read()
            statuses.append(response.status)
    return statuses


def main() -> bool:
    pipeline, statuses = Pipeline(), Counter[int]()
    own_jobs, served_jobs = map(job, count()), map(job, count())

    def in_process(calls: int = CLIENTS * EACH) -> float:
        jobs = [next(own_jobs) for _ in range(calls)]
        start = time.perf_counter()
        for body in jobs:
            pipeline.check(body["table"], body["text"], title=body["title"])
        return time.perf_counter() - start

    def served(clients: int = CLIENTS) -> float:
        shares = [[next(served_jobs) for _ in range(EACH)] for _ in range(clients)]
        start = time.perf_counter()
        with ThreadPoolExecutor(clients) as threads:
            for answers in threads.map(post, [port] * clients, shares):
                statuses.update(answers)
        return time.perf_counter() - start

    with server() as port:
        in_process(EACH), served(1)  # the first calls load the critic
        statuses.clear()
        times = least({"in process": in_process, "served": served}, ROUNDS)
    print(f"Time for {CLIENTS * EACH} checks over that in process; 2 is half the throughput")
    met = report(f"/v1/check under {CLIENTS} clients", times["served"], times["in process"], limit=2)
    errors = statuses.total() - statuses[200]
    print(f"  {statuses.total()} requests, {errors} errors{'  MISSED' if errors else ''}")
    return met and not errors


if __name__ == "__main__":
    sys.exit(not main())

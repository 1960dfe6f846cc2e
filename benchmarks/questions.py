"""The Experiments page's views on the shipped runs: ``python -m benchmarks.questions [--postgresql]``.

Each time is the app's whole answer, with its SQL, chart and table. Nothing is cached between them.
"""

import sys
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from flask.testing import FlaskClient

from isgen.dashboard import create_app
from isgen.services import open_services
from isgen.services.experiments.shipped_loading import load_sweeps
from isgen.settings import Settings
from tests import servers
from tests.callbacks.calling import call

REPEATS = 5
QUESTIONS = {
    "All algorithms on one dataset": {"view": "dataset"},
    "The same, on a swept dataset": {"view": "dataset", "dataset": "wine"},
    "One against another": {"view": "pair"},
    "Against chosen rivals": {"view": "rivals"},
    "Ranking, default settings": {"view": "ranking"},
    "Ranking, best settings": {"view": "ranking", "best": "yes"},
    "A parameter on one dataset, constrained": {
        "view": "parameter",
        "where1": "binary_splits",
        "value1": "true",
    },
    "A parameter on all datasets": {"view": "parameter", "scope": "*"},
    "A dataset property": {"view": "property"},
    "Tree of parameters": {"view": "parameter-tree"},
    "Tree of parameters, on a swept dataset": {"view": "parameter-tree", "dataset": "wine"},
    "Tree of wins": {"view": "pair-tree"},
}


def seconds(client: FlaskClient, question: dict[str, str]) -> float:
    started = time.perf_counter()
    answer = call(client, "finding", {"query": urlencode(question)})
    assert answer["evidence"]["children"], answer["finding"]
    return time.perf_counter() - started


def main() -> None:
    with ExitStack() as stack:
        url = f"{stack.enter_context(servers.postgresql())}/postgres" if "--postgresql" in sys.argv else None
        settings = Settings(Path(stack.enter_context(TemporaryDirectory())), url)
        started = time.perf_counter()
        with open_services(settings) as services:
            opened = time.perf_counter()
            load_sweeps(services.database)
            print(f"A new home opens in {opened - started:.1f} s, and its sweeps load in", end=" ")
            print(f"{time.perf_counter() - opened:.1f} s.")
            if url:
                with services.database.write() as connection:
                    connection.exec_driver_sql("ANALYZE")  # As autovacuum does within a minute.
        client = create_app(settings).server.test_client()
        for name, question in QUESTIONS.items():
            first, *later = (seconds(client, question) for _ in range(1 + REPEATS))
            print(f"{name:<42} median {median(later):.2f} s, first {first:.2f} s", flush=True)


if __name__ == "__main__":
    main()

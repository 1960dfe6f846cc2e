"""One worker process: a Celery consumer that runs one job at a time, with a heartbeat beside it."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from isgen.evaluation.sandbox.processes import load_ahead, use_fork_server
from isgen.generator import warm_up
from isgen.services.experiments import availability
from isgen.services.jobs.runner import Runner, retire_worker
from isgen.settings import Settings
from isgen.store import Database, StorageError
from isgen.workers.app import TASK, create_celery, waker

BEAT_SECONDS = 1.0

logger = logging.getLogger(__name__)


class Heartbeat:
    """Also the sweeper: it queues abandoned jobs again, and replaces messages that the broker lost."""

    def __init__(self, runner: Runner, wake: Callable[[], None]) -> None:
        self._runner = runner
        self._wake = wake
        self._ready = False
        self._changed = threading.Event()

    def mark_ready(self) -> None:
        self._ready = True
        self._changed.set()

    def run(self) -> None:
        while True:
            with outlasting_storage_errors():
                if self._runner.beat("ready" if self._ready else "compiling"):
                    self._wake()
            self._changed.wait(BEAT_SECONDS)
            self._changed.clear()


def work(settings: Settings, name: str, stop: threading.Event) -> None:
    database = Database(settings)
    availability.announce(database, name)
    runner = Runner(database, name)
    heartbeat = Heartbeat(runner, waker(settings))
    threading.Thread(target=_exit_with_launcher, args=(database, name, stop), daemon=True).start()
    threading.Thread(target=heartbeat.run, daemon=True).start()
    warm_up()
    use_fork_server()
    load_ahead()

    def run_queued() -> None:
        with outlasting_storage_errors():
            runner.run_queued()

    app = create_celery(settings)
    app.set_current()
    app.task(run_queued, name=TASK, shared=False)
    consumer = app.WorkController(
        hostname=name, pool_cls="solo", without_heartbeat=True, without_gossip=True, without_mingle=True
    )
    heartbeat.mark_ready()
    with closing(runner):
        consumer.start()


@contextmanager
def outlasting_storage_errors() -> Iterator[None]:
    """The database may come back, and the leases put right whatever was missed meanwhile."""
    try:
        yield
    except StorageError as error:
        logger.warning("%s", error)


def _exit_with_launcher(database: Database, name: str, stop: threading.Event) -> None:
    """``stop`` is set when the launcher stops, however it stops."""
    stop.wait()
    try:
        retire_worker(database, name, crashed=False)
    finally:
        os._exit(0)  # The main thread may be deep in a kernel or the compiler.

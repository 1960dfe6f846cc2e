"""Throughput of one worker and of two, on Redis and PostgreSQL: ``python -m benchmarks.scale``.

Each worker is its own ``isgen worker`` with its own home. It also times a killed worker's job coming back.
"""

import os
import signal
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from isgen.generator import Request
from isgen.services import Services, open_services
from isgen.settings import Settings
from isgen.workers.app import waker
from tests import servers
from tests.processes import children, free_port, running, wait_until

JOBS, ROUNDS = 10, 5
WORK = Request.of(target=(30, 30), rows=600, continuous=10, classes=3, max_evals=300, seed=0)
"""Out of reach, so that every job makes the same 300 evaluations."""
FAULTS = (
    ("worker killed", signal.SIGKILL, False),
    ("worker frozen", signal.SIGSTOP, False),
    ("machine lost", signal.SIGKILL, True),
)


def jobs_per_second(services: Services) -> float:
    started = time.perf_counter()
    for job_id in [services.generator.submit(WORK) for _ in range(JOBS)]:
        while services.jobs.get(job_id).active:
            time.sleep(0.1)
    seconds = time.perf_counter() - started
    for follow_up in services.jobs.every():
        services.jobs.cancel(follow_up.id)
    return JOBS / seconds


def recovery(services: Services, settings: Settings, number: int, whole_machine: bool) -> float:
    """If the launcher goes too, another machine's worker has to wait for the lease to run out."""
    job_id = services.generator.submit(replace(WORK, max_evals=10**7))
    with ExitStack() as stack:
        launcher = stack.enter_context(running("worker", settings=settings))
        wait_until(lambda: services.jobs.get(job_id).progress)
        started = time.perf_counter()
        for pid in [*children(launcher.pid), *[launcher.pid] * whole_machine]:
            os.kill(pid, number)
        if whole_machine:
            stack.enter_context(running("worker", settings=settings))
        wait_until(lambda: services.jobs.get(job_id).attempts == 2)
        seconds = time.perf_counter() - started
        services.jobs.cancel(job_id)
    return seconds


def main() -> None:
    with ExitStack() as stack:
        folder, port = Path(stack.enter_context(TemporaryDirectory())), free_port()
        stack.enter_context(servers.redis(port, folder))
        settings = Settings(
            folder, f"{stack.enter_context(servers.postgresql())}/postgres", f"redis://127.0.0.1:{port}"
        )
        services = stack.enter_context(open_services(settings, wake=waker(settings)))
        for _ in range(ROUNDS):
            with ExitStack() as workers:
                rates = []
                for count in (1, 2):
                    workers.enter_context(
                        running("worker", settings=replace(settings, home=folder / str(count)))
                    )
                    wait_until(lambda count=count: services.jobs.workers().ready == count)
                    rates.append(jobs_per_second(services))
            print(
                f"one worker {rates[0]:.2f} jobs/s, two {rates[1]:.2f}: {rates[1] / rates[0]:.2f} times",
                flush=True,
            )
        for fault, number, whole_machine in FAULTS:
            print(
                f"{fault}: runs again after {recovery(services, settings, number, whole_machine):.1f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()

"""``isgen sweep``."""

from __future__ import annotations

import time
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from isgen._support.console import say, share_bar
from isgen._support.text import counted
from isgen.cli import sources
from isgen.cli.output import JsonFlag, print_json
from isgen.cli.runs import DatasetNames, Processes
from isgen.errors import IsgenError

if TYPE_CHECKING:
    from isgen.services import Services
    from isgen.services.experiments.sweeps import Sweep

POLL_SECONDS = 0.3
START_SECONDS = 2.0
"""A shorter wait is not worth a message."""


def sweep(
    algorithm: Annotated[list[str] | None, typer.Option(metavar="NAME", help="May be repeated.")] = None,
    dataset: DatasetNames = None,
    design: Annotated[
        Literal["defaults", "one-at-a-time", "random"], typer.Option(help="Which settings.")
    ] = "defaults",
    settings: Annotated[int, typer.Option(metavar="N", help="Random settings for each algorithm.")] = 20,
    repeats: Annotated[int, typer.Option(metavar="N", help="Seeds for a randomised algorithm.")] = 1,
    seed: Annotated[int, typer.Option(metavar="S", help="Decides the random settings.")] = 0,
    time_limit: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS",
            help="The processor time allowed for one run's ten folds: 60, or that of the resumed sweep.",
        ),
    ] = None,
    resume: Annotated[int | None, typer.Option(metavar="ID", help="Carry on with an earlier sweep.")] = None,
    no_wait: Annotated[bool, typer.Option("--no-wait", help="Only queue it.")] = False,
    processes: Processes = None,
    as_json: JsonFlag = False,
) -> None:
    """Run algorithms at many settings, through the workers. Ctrl-C cancels it.

    If no worker is running, this starts its own. Runs that are stored are not made again, unless they
    timed out under a shorter limit.
    """
    from isgen.services.experiments.sweeps import SweepPlan
    from isgen.services.jobs.outages import outlast_outage
    from isgen.store import StorageError

    limit = {} if time_limit is None else {"time_limit": time_limit}
    plan = SweepPlan.from_json(
        {"design": design, "count": settings, "repeats": repeats, "seed": seed} | limit
    )
    with sources.services(waking_workers=True) as services:
        sweeps = services.sweeps
        if resume is None:
            sweep_id = sweeps.submit(algorithm or (), dataset, plan)
        else:
            sweep_id = sweeps.resume(resume, time_limit)
        try:
            ended = outlast_outage(partial(sweeps.get, sweep_id))
            say(f"Sweep {sweep_id} has {counted(ended.total, 'run')}.")
            if not no_wait:
                ended = _follow(services, sweep_id, processes)
            elif ended.waits_for:
                say(ended.waits_for)
        except StorageError as error:
            raise IsgenError(
                f"{error} Sweep {sweep_id} stays queued, with its runs so far, and any workers go on with it "
                f"once the database is back. `isgen sweep --resume {sweep_id}` carries on, and "
                f"`isgen jobs cancel {sweep_id}` ends it."
            ) from error
    if as_json:
        print_json(ended.to_json())
    if ended.state == "done":
        say(f"{ended.shortfall or 'All are stored.'} Ask on the Experiments page, or with `isgen sql`.")
    elif ended.done == ended.total and ended.timed_out:
        again = f"isgen sweep --resume {sweep_id} --time-limit {ended.longer_limit:g}"
        say(f"{ended.shortfall} `{again}` gives those that timed out longer.")
    elif not no_wait:
        cause = f" {ended.error}" if ended.error else ""
        raise IsgenError(
            f"Stopped after {ended.done:,} runs.{cause} `isgen sweep --resume {sweep_id}` carries on."
        )


def _follow(services: Services, sweep_id: int, processes: int | None) -> Sweep:
    """Wait until the sweep has ended, or Ctrl-C has cancelled it."""
    from joblib import cpu_count

    from isgen.services.jobs.outages import outlast_outage
    from isgen.services.jobs.waiting import NO_WORKER
    from isgen.settings import Settings
    from isgen.workers.launcher import Launcher

    def own_workers() -> Launcher | None:
        if services.jobs.workers().alive:
            return None
        return Launcher(Settings.from_environment(), processes or cpu_count())

    launcher = outlast_outage(own_workers)
    # Its own workers take a moment to appear.
    quiet_until, said = time.monotonic() + START_SECONDS, NO_WORKER if launcher else None
    with launcher or nullcontext(), share_bar("Sweeping") as show:
        try:
            while (sweep := outlast_outage(partial(services.sweeps.get, sweep_id))).job.active:
                show(sweep.done / sweep.total)
                if sweep.waits_for is None:
                    quiet_until, said = time.monotonic() + START_SECONDS, None
                elif sweep.waits_for != said and time.monotonic() > quiet_until:
                    say(said := sweep.waits_for)
                time.sleep(POLL_SECONDS)
        except KeyboardInterrupt:
            services.jobs.cancel(sweep_id)
            return services.sweeps.get(sweep_id)
    return sweep

"""``isgen sweep``."""

from __future__ import annotations

import os
import time
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from isgen.cli import sources
from isgen.cli.output import JsonFlag, print_json
from isgen.cli.runs import DatasetNames, Processes
from isgen.console import say, share_bar
from isgen.errors import IsgenError
from isgen.text import counted

if TYPE_CHECKING:
    from isgen.services import Services

POLL_SECONDS = 0.3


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
    from isgen.services import JobKind
    from isgen.services.experiments.sweeps import SweepPlan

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
        say(f"Sweep {sweep_id} has {counted(sweeps.get(sweep_id).total, 'run')}.")
        if ahead := services.jobs.count_active(JobKind.EVALUATE):
            say(f"It starts once the map's algorithms have run on {counted(ahead, 'new dataset')}.")
        if not no_wait:
            _follow(services, sweep_id, processes)
        ended = sweeps.get(sweep_id)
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


def _follow(services: Services, sweep_id: int, processes: int | None) -> None:
    from isgen.settings import Settings
    from isgen.workers.launcher import Launcher

    count = processes or os.cpu_count() or 1
    workers = nullcontext() if services.jobs.workers().alive else Launcher(Settings.from_environment(), count)
    with workers, share_bar("Sweeping") as show:
        try:
            while (sweep := services.sweeps.get(sweep_id)).job.active:
                show(sweep.done / sweep.total)
                time.sleep(POLL_SECONDS)
        except KeyboardInterrupt:
            services.jobs.cancel(sweep_id)

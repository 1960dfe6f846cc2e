"""``isgen jobs``."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from isgen._support.console import say
from isgen.cli import sources
from isgen.cli.output import JsonFlag, print_json, print_rows
from isgen.cli.request import AimOptions, with_setting_flags
from isgen.cli.sources import with_option_group

if TYPE_CHECKING:
    from isgen.store.records import JobRecord

app = typer.Typer(help="Queue, list and cancel the workers' jobs.")


@app.command()
@with_setting_flags
@with_option_group
def submit(options: AimOptions, *, settings: dict[str, Any], as_json: JsonFlag = False) -> None:
    """Queue the generation of a dataset, and print the job's id."""
    request, original = options.request_and_original(settings)
    with sources.services(waking_workers=True) as services:
        job_id = services.generator.submit(request, original)
        if warning := services.generator.warning(request):
            say(warning)
        if not services.jobs.workers().alive:
            say("No worker is running. The job starts when `isgen serve` or `isgen worker` does.")
        elif waits_for := services.jobs.waits_for(job_id):
            say(waits_for)
    print_json({"id": job_id} if as_json else job_id)


@app.command("list")
def list_jobs(as_json: JsonFlag = False) -> None:
    """List all jobs, oldest first, with what the queued ones wait for."""
    with sources.services() as services:
        jobs, waits = services.jobs.every(), services.jobs.waits()
    rows = [_row(job) if as_json else _row(job) | {"note": waits.get(job.id)} for job in jobs]
    print_rows(rows, as_json=as_json, empty="There are no jobs.")


@app.command()
def cancel(
    job_id: Annotated[int, typer.Argument(metavar="ID", help="The job's id.")], as_json: JsonFlag = False
) -> None:
    """Cancel a queued or running job."""
    with sources.services() as services:
        job = services.jobs.cancel(job_id)
    if as_json:
        print_json(_row(job))
    outcomes = {"running": "is stopping", "cancelled": "is cancelled"}
    say(f"Job {job.id} {outcomes.get(job.state, f'had already ended as {job.state}')}.")


def _row(job: "JobRecord") -> dict[str, object]:
    from isgen.services.jobs.kinds import JobKind

    return {
        "id": job.id,
        "kind": JobKind.GENERATE.value if job.kind == JobKind.GAP else job.kind,  # Scripts rely on it.
        "state": job.state,
        "attempts": job.attempts,
        "dataset": job.dataset_name,
        "error": job.error,
    }

"""One card for each search, newest first."""

import math
import zlib
from collections.abc import Sequence

from dash import html
from dash.development.base_component import Component

from isgen.generator.request import REACHED_MSE
from isgen.generator.result import Progress
from isgen.layouts.parts import (
    Tone,
    action,
    attributes,
    badge,
    close_button,
    download_link,
    notice,
    number,
    position,
    section,
)
from isgen.plots.instance_map import size_text
from isgen.services import DatasetRecord, GenerateJob, WorkerStatus
from isgen.space import PAPER_SPACE
from isgen.text import counted

_COMPILING = "The kernels are compiling, which takes a while at the first start only. Jobs wait for them."


def job_list() -> Component:
    return section(
        "Jobs",
        html.Div(id="workers-notice"),
        html.Div([], id="jobs", className="cards"),
        html.P("None yet. Click an empty spot on the map, or type a target above.", className="muted"),
    )


def card_version(job: GenerateJob) -> str:
    """Changes whenever the job's card would."""
    return (
        f"{job.id}:{zlib.crc32(repr((job.state, job.cancel_requested, job.dataset_id, job.best)).encode())}"
    )


def workers_notice(workers: WorkerStatus) -> Component | None:
    if workers.ready:
        return None
    if workers.compiling:
        return notice(_COMPILING, "info")
    return notice(
        ["No worker is running, so jobs wait. Start one with ", html.Code("isgen worker"), "."], "warn"
    )


def outcome(reached: bool) -> tuple[str, Tone]:
    return ("Reached", "good") if reached else ("Missed", "warn")


def _status(job: GenerateJob) -> tuple[str, Tone]:
    match job.state:
        case "queued":
            return "Queued", "quiet"
        case "running":
            return "Cancelling" if job.cancel_requested else "Running", "busy"
        case "done":
            return outcome(job.reached)
        case "failed":
            return "Failed", "bad"
        case "cancelled":
            return "Cancelled", "quiet"


def job_card(job: GenerateJob, result: DatasetRecord | None) -> Component:
    """``result`` is the dataset that the job made, if any."""
    label, tone = _status(job)
    aim = "Target" if job.request.features is None else "Features near"
    space = "" if job.request.space == PAPER_SPACE.name else f" in {job.request.space}"
    control = (
        action("Cancel", "cancel", "small", data_id=job.id)
        if job.active
        else close_button("Remove from this list", "dismiss", data_id=job.id)
    )
    # Distinct keys make a new button, so a late press on Cancel cannot land on the one that replaces it.
    head = [
        badge(label, tone),
        html.B(f"{aim} {position(job.target)}{space}"),
        html.Div(control, key=str(job.active)),
    ]
    return html.Article(
        [html.Div(head, className="card-head"), *_body(job, result)],
        id=f"job-{job.id}",
        className="card",
        **attributes(data_status=label.lower()),
    )


def _body(job: GenerateJob, result: DatasetRecord | None) -> list[Component]:
    if job.state == "failed":
        return [notice(job.error or "The search ended without a result.", "bad")]
    if job.state == "running":
        return [error_curve(job.history), _progress_line(job.best)]
    if result is None or result.generation is None or job.best is None:
        return []
    made = result.generation
    facts = f"At {position(job.best.z)}, MSE {mse_text(made.mse)}, in {made.seconds:.2f} s"
    lines: list[str | Component] = [
        size_text(result.rows, result.attributes, result.classes),
        html.Br(),
        facts,
    ]
    buttons = [download_link(result.id), action("Details", "select", data_id=result.id)]
    return [
        error_curve(job.history),
        html.P(lines, className="muted"),
        *generation_notes(result),
        html.Div(buttons, className="buttons"),
    ]


def generation_notes(record: DatasetRecord) -> list[Component]:
    """What the generator has to say. For a miss, that is the distance and what would help."""
    missed = record.generation is not None and not record.generation.reached
    return [notice(" ".join(record.notes), "warn" if missed else "quiet")] if record.notes else []


def mse_text(mse: float) -> str:
    return "below 0.00001" if mse < 1e-5 else number(mse, 5 if mse < 0.01 else 3)


def _progress_line(best: Progress | None) -> Component:
    if best is None:
        return html.P("Starting the search…", className="muted")
    return html.P(
        f"Best MSE {mse_text(best.mse)} after {counted(best.evaluations, 'evaluation')}", className="muted"
    )


def error_curve(history: Sequence[Progress]) -> Component:
    """The best error against evaluations, on a log scale. It is CSS, as a graph per card would be slow."""
    errors = [math.log10(max(step.mse, REACHED_MSE / 2)) for step in history]
    goal = math.log10(REACHED_MSE)
    top = max([goal + 1, *errors]) + 0.1
    bottom = goal - 0.4 * (top - goal)

    def depth(error: float) -> str:
        return f"{100 * (top - error) / (top - bottom):.1f}%"

    lefts = [f"{90 * step.evaluations / max(history[-1].evaluations, 1):.1f}%" for step in history]
    edges = ["0%", *lefts[1:], "100%"]
    steps = [(x, depth(error)) for index, error in enumerate(errors) for x in edges[index : index + 2]]
    upper = [f"{x} {y}" for x, y in steps]
    lower = [f"calc({x} - 2px) calc({y} + 2px)" for x, y in reversed(steps)]
    return html.Div(
        [
            _cut_out("area", [*upper, "100% 100%", "0% 100%"]),
            _cut_out("line", [*upper, *lower] or ["0% 0%"]),
            html.Span(f"goal: MSE {REACHED_MSE}", className="goal", style={"top": depth(goal)}),
        ],
        className="curve",
        role="img",
        **attributes(aria_label="The error of the best dataset so far, on a log scale"),
    )


def _cut_out(style: str, corners: list[str]) -> Component:
    return html.Div(className=style, style={"clipPath": f"polygon({', '.join(corners)})"})

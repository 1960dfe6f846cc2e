"""One card for each search, newest first."""

import zlib
from collections.abc import Sequence

from dash import html
from dash.development.base_component import Component

from isgen.generator import DuelReport, Progress, Request
from isgen.layouts.curves import error_curve, gap_curve
from isgen.layouts.downloads import dataset_download
from isgen.layouts.duel_result import duel_result
from isgen.layouts.parts import (
    Tone,
    action,
    attributes,
    badge,
    close_button,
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
    shown = (job.state, job.cancel_requested, job.dataset_id, job.best, job.warning)
    return f"{job.id}:{zlib.crc32(repr(shown).encode())}"


def workers_notice(workers: WorkerStatus) -> Component | None:
    if workers.ready:
        return None
    if workers.compiling:
        return notice(_COMPILING, "info")
    return notice(
        ["No worker is running, so jobs wait. Start one with ", html.Code("isgen worker"), "."], "warn"
    )


def unlisted_notice(count: int) -> Component:
    return notice(f"Not shown: {counted(count, 'older queued job')}." if count else "", "quiet")


def outcome(reached: bool, duel: DuelReport | None, request: Request | None = None) -> tuple[str, Tone]:
    if reached and request and not (request.target or request.features or duel):
        return "Made", "good"
    if duel and not duel.is_real:
        return "No real gap", "warn"
    if duel and reached:
        return "Told apart", "good"
    return ("Reached", "good") if reached else ("Missed", "warn")


def _status(job: GenerateJob) -> tuple[str, Tone]:
    match job.state:
        case "queued":
            return "Queued", "quiet"
        case "running":
            return "Cancelling" if job.cancel_requested else "Running", "busy"
        case "done":
            return outcome(job.reached, job.duel, job.request)
        case "failed":
            return "Failed", "bad"
        case "cancelled":
            return "Cancelled", "quiet"


def job_card(job: GenerateJob, result: DatasetRecord | None) -> Component:
    """``result`` is the dataset that the job made, if any."""
    title = _aim(job) + in_space(job.request.space)
    return card(job.id, _status(job), title, _body(job, result), active=job.active)


def _aim(job: GenerateJob) -> str:
    near = " near " + position(job.target).replace(" ", "\N{NO-BREAK SPACE}") if job.target else ""
    if job.request.favour:
        return f"{job.request.favour} over {job.request.over}{near}"
    if job.request.original:
        return f"Look-alike of {job.request.original}{near}"
    if job.request.features:
        return f"Features{near}"
    return f"Target {position(job.target)}" if job.target else "Challenges, without a target"


def in_space(space: str) -> str:
    return "" if space == PAPER_SPACE.name else f" in {space}"


def card(
    job_id: int, status: tuple[str, Tone], title: str, body: Sequence[Component], *, active: bool
) -> Component:
    label, tone = status
    control = (
        action("Cancel", "cancel", "small", data_id=job_id)
        if active
        else close_button("Remove from this list", "dismiss", data_id=job_id)
    )
    # Distinct keys make a new button, so a late press on Cancel cannot land on the one that replaces it.
    head = [badge(label, tone), html.B(title), html.Div(control, key=str(active))]
    return html.Article(
        [html.Div(head, className="card-head"), *body],
        id=f"job-{job_id}",
        className="card",
        **attributes(data_status=label.lower()),
    )


def _body(job: GenerateJob, result: DatasetRecord | None) -> list[Component]:
    if job.state == "failed":
        return [notice(job.error or "The search ended without a result.", "bad")]
    curve = gap_curve if job.request.favour else error_curve
    if job.state == "running":
        return [curve(job.history), _progress_line(job.best), notice(job.warning or "", "warn")]
    if result is None or result.generation is None or job.best is None:
        return []
    made = result.generation
    mse = "" if made.mse is None else f", MSE {mse_text(made.mse)}"
    facts = f"At {position(job.best.z)}{mse}, in {made.seconds:.2f} s"
    lines: list[str | Component] = [
        size_text(result.rows, result.attributes, result.classes),
        html.Br(),
        facts,
    ]
    buttons = [dataset_download(result.id), action("Details", "select", data_id=result.id)]
    return [
        *(duel_result(made.duel) if made.duel else [curve(job.history)]),
        html.P(lines, className="muted"),
        *generation_notes(result),
        html.Div(buttons, className="buttons"),
    ]


def generation_notes(record: DatasetRecord) -> list[Component]:
    """Of a miss, the distance and what would help. Then the rules of a sound table that it breaks."""
    made = record.generation
    warnings = made.quality.warnings if made and made.quality else ()
    remarks = " ".join(note for note in record.notes if note not in warnings)
    notices = [notice(remarks, "warn" if made and not made.reached else "quiet")] if remarks else []
    if warnings:
        notices.append(notice([html.B("Not a sound table. "), " ".join(warnings)], "warn"))
    return notices


def mse_text(mse: float) -> str:
    return "below 0.00001" if mse < 1e-5 else number(mse, 5 if mse < 0.01 else 3)


def _progress_line(best: Progress | None) -> Component:
    if best is None:
        return html.P("Starting the search…", className="muted")
    gap = [] if best.gap is None else [f"gap {number(best.gap)}"]
    mse = [] if best.mse is None else [f"MSE {mse_text(best.mse)}"]
    line = f"Best {' and '.join([*gap, *mse])} after {counted(best.evaluations, 'evaluation')}"
    return html.P(line, className="muted")

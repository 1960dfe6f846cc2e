"""The card of one search, and what the cards of batches and series share with it."""

import math
import zlib
from collections.abc import Sequence

from dash import html
from dash.development.base_component import Component

from isgen._support.text import counted
from isgen.generator import DuelReport, Progress, Request
from isgen.generator.request import REACHED_MSE
from isgen.layouts.controls import buttons, cancel_button, close_button, dataset_link
from isgen.layouts.downloads import dataset_download
from isgen.layouts.map.duel_result import duel_result
from isgen.layouts.parts import (
    Tone,
    attributes,
    badge,
    bar,
    exact_position,
    notice,
    number,
    plain_div,
    position,
    small_print,
)
from isgen.plots.instance_map import size_text
from isgen.services.generation.searches import GenerateJob
from isgen.space import PAPER_SPACE
from isgen.store.records import DatasetRecord, Generation, WorkerStatus

_COMPILING = "The kernels are compiling, which takes a while at the first start only. Jobs wait for them."


def card_version(job: GenerateJob) -> str:
    """Changes whenever the job's card would."""
    shown = (job.state, job.cancel_requested, job.dataset_id, job.best, job.share, job.warning, job.waits_for)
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
    """How a search ended, whatever its table's soundness. See ``table_verdict`` for a badge."""
    if reached and request and not (request.target or request.features or request.harder or duel):
        return "Made", "good"
    if duel and not duel.is_real:
        return "No real gap", "warn"
    if duel and reached:
        return "Told apart", "good"
    return ("Reached", "good") if reached else ("Missed", "warn")


def table_verdict(state: tuple[str, Tone], made: Generation | None) -> tuple[str, Tone]:
    """Green only for a sound table. That is unknown of a deleted one, and of one from the first release."""
    label, tone = state
    if made is None or made.quality is None:
        return label, "quiet" if tone == "good" else tone
    return state if made.quality.sound else (f"{label}, not sound", "warn")


def status(job: GenerateJob) -> tuple[str, Tone]:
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


def job_card(job: GenerateJob, result: DatasetRecord | None, model: str | None = None) -> Component:
    """``result`` is the dataset that it made, and ``model`` names the one that it was aimed at."""
    title = _aim(job, model) + in_space(job.request.settings.space)
    state = table_verdict(status(job), result.generation if result else None)
    return card(job.id, state, title, _body(job, result), active=job.active)


def _aim(job: GenerateJob, model: str | None) -> str:
    request = job.request
    spot = exact_position(request.target).replace(" ", "\N{NO-BREAK SPACE}") if request.target else ""
    if duel := request.duel:
        return f"{duel.words}{spot and ' near '}{spot}"
    if request.harder:
        return f"{request.original}, harder by {request.harder:g}"
    if request.original:
        return f"Look-alike of {request.original}{spot and ' at '}{spot}"
    if model:
        return f"The {'features' if request.features else 'position'} of {model}"
    if request.features:
        return f"Features near {position(job.target)}" if job.target else "Features"
    return f"Target {spot}" if spot else "Challenges, without a target"


def in_space(space: str) -> str:
    return "" if space == PAPER_SPACE.name else f" in {space}"


def card(
    job_id: int, state: tuple[str, Tone], title: str, body: Sequence[Component], *, active: bool
) -> Component:
    label, tone = state
    control = cancel_button(job_id) if active else close_button("Remove from this list", "dismiss", job_id)
    head = [badge(label, tone), html.B(title), control]
    return html.Article(
        [plain_div(head, "card-head"), *body],
        id=f"job-{job_id}",
        className="card",
        disable_n_clicks=True,
        **attributes(data_status=label.lower()),
    )


def search_progress(job: GenerateJob) -> list[Component]:
    """How a search that is waiting, is running or has failed stands."""
    warning = notice(job.warning or "", "warn")
    if job.state == "queued":
        return [small_print(job.waits_for), warning] if job.waits_for else [warning]
    if job.state == "failed":
        return [notice(job.error or "The search ended without a result.", "bad")]
    if job.state != "running":
        return []
    curve = gap_curve if job.request.duel else error_curve
    done = [] if job.share is None else [bar(job.share)]
    return [curve(job.history), *done, _progress_line(job.best, job.request), warning]


def _body(job: GenerateJob, result: DatasetRecord | None) -> list[Component]:
    if job.state != "done":
        return search_progress(job)
    if result is None or result.generation is None or job.best is None:
        return [html.P("Its dataset has been deleted.", className="muted")]
    made = result.generation
    miss = f", {number(math.dist(job.best.z, made.target))} from the target" if made.target else ""
    facts = f"At {position(job.best.z)}{miss}, seed {made.request.settings.seed}, {made.seconds:.2f} s"
    lines: list[str | Component] = [
        size_text(result.rows, result.attributes, result.classes),
        html.Br(),
        facts,
    ]
    return [
        *(duel_result(made.duel) if made.duel else [error_curve(job.history)]),
        html.P(lines, className="muted"),
        *(
            [html.P(hardness.words)]
            if made.reached and (hardness := made.likeness and made.likeness.hardness)
            else []
        ),
        buttons(dataset_download(result.id), dataset_link("Details", result.id, "button")),
        *generation_notes(result),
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


def miss_text(mse: float, request: Request) -> str:
    """How far a table lies from its aim."""
    if request.features:
        return f"{number(math.sqrt(mse))} standard deviations from the features"
    return f"{number(math.sqrt(2 * mse))} from the target"


def _progress_line(best: Progress | None, request: Request) -> Component:
    if best is None:
        return html.P("Starting the search…", className="muted")
    gap = [] if best.gap is None else [f"has a gap of {number(best.gap)}"]
    miss = [] if best.mse is None else [f"lies {miss_text(best.mse, request)}"]
    line = f"The best of {counted(best.evaluations, 'table')} {' and '.join([*gap, *miss]) or 'is kept'}."
    return html.P(line, className="muted")


def error_curve(history: Sequence[Progress]) -> Component:
    """On a log scale."""
    steps = [(s.evaluations, math.log10(max(s.mse, REACHED_MSE / 2))) for s in history if s.mse is not None]
    goal = math.log10(REACHED_MSE)
    top = max([goal + 1, *(error for _, error in steps)]) + 0.1
    meaning = "The best dataset's distance from its aim, on a log scale"
    return _curve(steps, (goal - 0.4 * (top - goal), top), (goal, "close enough"), meaning)


def gap_curve(history: Sequence[Progress]) -> Component:
    steps = [(step.evaluations, step.gap) for step in history if step.gap is not None]
    gaps = [gap for _, gap in steps]
    top = max([0.2, *gaps]) * 1.1
    meaning = "The gap between the two errors on the best dataset so far"
    return _curve(steps, (min([-0.4 * top, *gaps]), top), (0.0, "no gap"), meaning)


def _curve(
    steps: Sequence[tuple[int, float]], span: tuple[float, float], level: tuple[float, str], meaning: str
) -> Component:
    """``span`` is the value at the bottom and at the top, and ``level`` a labelled line across."""
    bottom, top = span

    def depth(value: float) -> str:
        return f"{100 * (top - value) / (top - bottom):.1f}%"

    lefts = [f"{90 * evaluations / max(steps[-1][0], 1):.1f}%" for evaluations, _ in steps]
    edges = ["0%", *lefts[1:], "100%"]
    corners = [(x, depth(value)) for index, (_, value) in enumerate(steps) for x in edges[index : index + 2]]
    upper = [f"{x} {y}" for x, y in corners]
    lower = [f"calc({x} - 2px) calc({y} + 2px)" for x, y in reversed(corners)]
    return html.Div(
        [
            _cut_out("area", [*upper, "100% 100%", "0% 100%"]),
            _cut_out("line", [*upper, *lower] or ["0% 0%"]),
            html.Span(level[1], className="goal", style={"top": depth(level[0])}),
        ],
        className="curve",
        role="img",
        **attributes(aria_label=meaning),
    )


def _cut_out(style: str, corners: list[str]) -> Component:
    return html.Div(className=style, style={"clipPath": f"polygon({', '.join(corners)})"})

"""Keeping the page as fresh as the database, from its one ``dcc.Interval``.

Each pulse compares the version of every topic with what the page has seen. A callback that shows a topic
takes ``follows(topic)`` as an input.
"""

import time
import zlib
from collections.abc import Callable
from typing import Literal

from dash import ALL, Dash, Input, Output, State, ctx, no_update, set_props
from dash.development.base_component import Component
from pydantic import BaseModel

from isgen._support.validation import parsed
from isgen.callbacks import actions
from isgen.callbacks.address import in_browser
from isgen.callbacks.page import OPEN_PAGE
from isgen.layouts.shell import outage_badge, outage_page, shell, workers_badge
from isgen.services import Services
from isgen.services.jobs.kinds import JobKind
from isgen.store import OutageError, StorageError

Topic = Literal["jobs", "progress", "arrivals", "catalogue", "names", "results", "evaluations", "runs"]
HOLD_PULSE = (Output("pulse", "disabled"), True, False)
"""For ``running``. Dash drops the answer of a callback that is triggered again while it runs."""
QUICK_MS, IDLE_MS = 100, 2000

_SEARCHES = {JobKind.GENERATE, JobKind.GAP, JobKind.SERIES}
_SEARCH_SECONDS = 1.5
"""A short search has the browser to itself, and the map is redrawn after it."""
_QUICK_TO_DRAW, _SECONDS_PER_DATASET = 2000, 0.0004
"""A larger map is redrawn less often, or a run of changes would never let it finish.

Meanwhile it is told of ``arrivals``, and draws only those.
"""
_RUNS_SECONDS = 12
"""While jobs add runs, a question about them gets this long to be answered and read."""
_BRISK_SECONDS = 0.4


class Seen(BaseModel):
    """What a page has been told so far. Times are the server's."""

    versions: dict[str, str] = {}
    """Empty after a failure, which may have left any part of the page undrawn."""
    outage: bool = False
    data_at: float = 0
    busy_since: float = 0
    due_at: float = 0
    """When the next quick pulse should arrive."""


def follows(topic: Topic) -> Input:
    return Input(f"{topic}-version", "data")


def watch_closely() -> None:
    """For a callback that has started a search."""
    set_props("progress-version", {"data": _digest(time.time())})
    set_props("pulse", {"interval": QUICK_MS})


def live_shell(services: Services) -> Callable[[], Component]:
    """The app's layout. It comes with today's versions, so that nothing is drawn twice as the page loads."""

    def layout() -> Component:
        try:
            return _current_shell(services)
        except StorageError as error:
            return outage_page(error.message, IDLE_MS)

    return layout


def show_error(error: Exception) -> None:
    """Dash's ``on_error``. What an outage kept from being drawn is drawn after the next good pulse."""
    actions.show_error(error)
    if isinstance(error, OutageError):
        set_props("seen", {"data": Seen(outage=True).model_dump()})


def register(app: Dash, services: Services) -> None:
    @app.callback(
        Output("seen", "data"),
        Input("pulse", "n_intervals"),
        Input("nudge", "data"),
        State("seen", "data"),
        State("pulse", "interval"),
        OPEN_PAGE,
        running=[HOLD_PULSE],
        prevent_initial_call=True,
    )
    def pulse(_count: object, _nudge: object, stored: object, interval: object, page: object) -> object:
        seen = parsed(Seen, stored)
        try:
            now, pause = _take_pulse(services, seen, on_map=page == "/", nudged=ctx.triggered_id == "nudge")
        except StorageError as error:
            set_props("workers", {"children": outage_badge(error.message)})
            now, pause = Seen(outage=True), IDLE_MS
        if now.versions and not seen.versions:
            set_props("redraw", {"data": time.time()})
        if seen.outage and not now.outage:
            actions.tell("The database is back. If you asked for something meanwhile, ask again.")
        for topic, version in now.versions.items():
            if version != seen.versions.get(topic):
                set_props(f"{topic}-version", {"data": version})
        if pause != interval:
            set_props("pulse", {"interval": pause})
        return no_update if now == seen else now.model_dump()

    parts = {"reads": ALL}
    in_browser(app, "readAgain", Input("redraw", "data"), State(parts, "data"), prevent_initial_call=True)

    @app.callback(
        Output("outage-cause", "children"),
        Input("outage-pulse", "n_intervals"),
        running=[(Output("outage-pulse", "disabled"), True, False)],
        prevent_initial_call=True,
    )
    def await_database(_count: object) -> object:
        try:
            _current_shell(services)
        except StorageError as error:
            return error.message
        set_props("outage-over", {"data": True})
        return no_update

    in_browser(app, "reload", Input("outage-over", "data"), prevent_initial_call=True)


def _current_shell(services: Services) -> Component:
    workers = services.jobs.workers()
    versions = {"jobs": _digest(services.jobs.version(), workers), "progress": "", "arrivals": ""}
    versions |= _data_versions(services, is_working=bool(services.jobs.running_kinds()))
    return shell(workers, Seen(versions=versions).model_dump(), versions, IDLE_MS)


def _take_pulse(services: Services, seen: Seen, *, on_map: bool, nudged: bool) -> tuple[Seen, int]:
    """What the page should have seen, and the milliseconds until the next pulse."""
    clock, workers, kinds = time.time(), services.jobs.workers(), services.jobs.running_kinds()
    now = seen.model_copy(update={"outage": False}, deep=True)
    now.versions["jobs"] = _digest(services.jobs.version(), workers)
    if jobs_changed := now.versions["jobs"] != seen.versions.get("jobs"):
        set_props("workers", {"children": workers_badge(workers)})
    if in_progress := bool(workers.ready and (kinds & _SEARCHES if on_map else kinds)):
        now.versions["progress"] = _digest(clock)

    is_busy = on_map and (in_progress or jobs_changed or bool(workers.ready and services.jobs.owe_a_colour()))
    now.busy_since = (seen.busy_since or clock) if is_busy else 0
    pace = (services.datasets.count() - _QUICK_TO_DRAW) * _SECONDS_PER_DATASET
    now.versions["arrivals"] = _digest(services.datasets.version()) if pace > 0 else ""
    is_free = not is_busy or clock - max(seen.data_at, now.busy_since) >= max(_SEARCH_SECONDS, pace)
    if nudged or (is_free and clock - seen.data_at >= pace):
        data = _data_versions(services, is_working=bool(kinds))
        if not data.items() <= now.versions.items():
            now.versions, now.data_at = now.versions | data, clock

    # Late pulses lengthen the pause, so that many open pages do not swamp the server.
    lateness = clock - seen.due_at - _BRISK_SECONDS if seen.due_at else 0
    pause = min(max(round(2000 * lateness), QUICK_MS), IDLE_MS) if is_busy else IDLE_MS
    now.due_at = clock + pause / 1000 if is_busy else 0
    return now, pause


def _data_versions(services: Services, *, is_working: bool) -> dict[str, str]:
    catalogue = _digest(
        services.spaces.version(),
        services.algorithms.added(),
        services.results.algorithms(),
        services.results.unavailable(),
    )
    return {
        "catalogue": catalogue,
        "names": _digest(catalogue, services.datasets.version()),
        "results": _digest(services.analysis.version()),
        "evaluations": _digest(services.evaluator.version()),
        "runs": _digest(time.time() // _RUNS_SECONDS if is_working else services.results.runs_version()),
    }


def _digest(*things: object) -> str:
    return f"{zlib.crc32(repr(things).encode()):x}"

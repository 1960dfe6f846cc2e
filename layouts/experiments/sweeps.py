"""The form that starts a sweep or computes a new metric, and the list of sweeps."""

from collections.abc import Container, Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from isgen._support.text import counted
from isgen.evaluation.designs import DESIGNS
from isgen.evaluation.metrics import ALL_METRICS, EXTRA_METRICS
from isgen.layouts.controls import (
    REMEMBERED,
    button,
    buttons,
    cancel_button,
    close_button,
    select,
    text_field,
)
from isgen.layouts.parts import Tone, badge, bar, notice, plain_div, small_print
from isgen.services.experiments.sweeps import Sweep, SweepPlan
from isgen.space.availability import marked
from isgen.store.records import JobRecord

PLAN_FIELDS = {
    "count": "Settings, if random",
    "repeats": "Seeds, if randomised",
    "time_limit": "Seconds for a run",
}
_TONES: dict[str, Tone] = {"running": "busy", "queued": "busy", "done": "good", "cancelled": "quiet"}


def sweep_sheet(algorithms: Sequence[str], datasets: Sequence[str], unavailable: Container[str]) -> Component:
    many = {"searchable": True, "clearable": True, "limit": 100, "value": [], **REMEMBERED}
    design = select("Design", dict(DESIGNS.items()), id="sweep-design", value="one-at-a-time", **REMEMBERED)
    numbers = [
        text_field(f"sweep-{key}", label, f"{getattr(SweepPlan(), key):g}")
        for key, label in PLAN_FIELDS.items()
    ]
    choices: list[Any] = [
        {"value": name, "label": marked(name, unavailable), "disabled": name in unavailable}
        for name in algorithms
    ]
    lacking = (name for name in EXTRA_METRICS if name not in ALL_METRICS)
    metrics = [button(name.replace("_", " ").capitalize(), "score", name) for name in lacking]
    parts = [
        html.H2("Run a sweep"),
        small_print("It gives way to clicks on the map and to shorter sweeps. Nothing is run twice."),
        dmc.MultiSelect(
            id="sweep-algorithms",
            label="Algorithms",
            placeholder="Choose one or more",
            data=choices,
            **many,
        ),
        dmc.MultiSelect(
            id="sweep-datasets", label="Datasets", placeholder="All, unless you choose", data=datasets, **many
        ),
        plain_div([design, *numbers], "settings"),
        buttons(button("Start", "start-sweep", style="primary")),
        html.P(id="sweep-refusal", className="notice bad", role="alert"),
        plain_div(None, "stack", id="sweep-list"),
        html.H2("Compute a new metric"),
        small_print("From the stored predictions, with nothing run again."),
        buttons(*metrics),
        html.Div(id="metric-status", role="status"),
    ]
    return plain_div(parts, "stack", id="sweeps")


def sweep_row(sweep: Sweep) -> Component:
    asked = sweep.job.payload
    where = (
        ", ".join(asked["datasets"])
        if 0 < len(asked["datasets"]) < 4
        else counted(len(asked["datasets"]), "dataset")
    )
    title = f"{', '.join(asked['algorithms'])} on {where if asked['datasets'] else 'all datasets'}"
    about = html.Div(
        [
            html.B(title),
            html.Div(sweep.error or DESIGNS[asked["design"]], className="small-print"),
            html.Div(sweep.shortfall, className="small-print") if sweep.shortfall else None,
            html.Div(sweep.waits_for, className="small-print") if sweep.waits_for else None,
        ],
        className="about",
    )
    progress = html.Span(
        [bar(sweep.done / sweep.total), f"{sweep.done:,} of {sweep.total:,}"], className="count"
    )
    label = "Waiting" if sweep.state == "running" and sweep.waits_for else sweep.state.capitalize()
    state = badge(label, _TONES.get(sweep.state, "warn"))
    return plain_div([about, progress, state, buttons(*_choices(sweep))], "waiting-row")


def _choices(sweep: Sweep) -> list[Component]:
    job = sweep.job
    if job.active:
        return [cancel_button(job.id)]
    dismiss = close_button("Dismiss", "dismiss", job.id)
    if sweep.done == sweep.total and sweep.timed_out:
        return [button(f"Allow {sweep.longer_limit:g} s", "allow-longer", job.id, "small"), dismiss]
    return [dismiss] if sweep.state == "done" else [button("Resume", "resume", job.id, "small"), dismiss]


def metric_status(last: JobRecord, waits_for: str | None) -> Component:
    if waits_for:
        return notice(f"{last.payload['metric']} is queued. {waits_for}", "quiet")
    if last.active:
        return badge(
            f"Computing {last.payload['metric']}: {(last.progress or {}).get('share', 0):.0%}", "busy"
        )
    return notice(
        last.error or (last.progress or {}).get("verdict", "Cancelled."), "bad" if last.error else "quiet"
    )

"""The form that starts a sweep or computes a new metric, and the list of sweeps."""

from collections.abc import Sequence

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from isgen.experiments.designs import DESIGNS
from isgen.experiments.extra_metrics import EXTRA_METRICS
from isgen.layouts.parts import Tone, action, badge, bar, close_button, notice, small_print, with_code
from isgen.services import JobRecord
from isgen.services.experiments.sweeps import Sweep, SweepPlan
from isgen.text import counted

PLAN_FIELDS = {
    "count": "Random settings",
    "repeats": "Seeds, if randomised",
    "time_limit": "Seconds for a run",
}
_TONES: dict[str, Tone] = {"running": "busy", "queued": "busy", "done": "good", "cancelled": "quiet"}


def sweep_sheet() -> Component:
    many = {"searchable": True, "clearable": True, "limit": 100, "value": [], "data": []}
    design = dmc.Select(
        id="sweep-design",
        label="Design",
        value="one-at-a-time",
        allowDeselect=False,
        data=[{"value": key, "label": title} for key, title in DESIGNS.items()],
    )
    numbers = [
        dmc.TextInput(id=f"sweep-{key}", label=label, value=f"{getattr(SweepPlan, key):g}")
        for key, label in PLAN_FIELDS.items()
    ]
    metrics = [action(name, "scoreMetric", data_metric=name) for name in EXTRA_METRICS]
    own = "From the stored predictions, with nothing run again. For your own: `isgen experiments metric`."
    return html.Div(
        [
            html.H2("Run a sweep"),
            small_print(
                "Workers run it in small batches that give way to everything else. Nothing is run twice."
            ),
            dmc.MultiSelect(
                id="sweep-algorithms", label="Algorithms", placeholder="Choose one or more", **many
            ),
            dmc.MultiSelect(
                id="sweep-datasets", label="Datasets", placeholder="All, unless you choose", **many
            ),
            html.Div([design, *numbers], className="settings"),
            html.Div(html.Button("Start", id="start-sweep", className="button primary"), className="buttons"),
            html.P(id="sweep-refusal", className="notice bad", role="alert"),
            html.Div(id="sweep-list", className="stack"),
            html.H2("Compute a new metric"),
            small_print(with_code(own)),
            html.Div(metrics, className="buttons"),
            html.Div(id="metric-status", role="status"),
        ],
        id="sweeps",
        className="stack",
    )


def sweep_row(sweep: Sweep) -> Component:
    job, asked = sweep.job, sweep.job.payload
    where = (
        ", ".join(asked["datasets"])
        if 0 < len(asked["datasets"]) < 4
        else counted(len(asked["datasets"]), "dataset")
    )
    title = f"{', '.join(asked['algorithms'])} on {where if asked['datasets'] else 'all datasets'}"
    about = html.Div(
        [html.B(title), html.Div(sweep.error or DESIGNS[asked["design"]], className="small-print")],
        className="about",
    )
    buttons = [action("Cancel", "changeSweep", "small", data_id=job.id, data_change="cancel")]
    if not job.active:
        resume = action("Resume", "resumeSweep", "small", data_id=job.id)
        dismiss = close_button("Dismiss", "changeSweep", data_id=job.id, data_change="dismiss")
        buttons = [dismiss] if sweep.state == "done" else [resume, dismiss]
    progress = html.Span(
        [bar(sweep.done / sweep.total), f"{sweep.done:,} of {sweep.total:,}"], className="count"
    )
    state = badge(sweep.state.capitalize(), _TONES.get(sweep.state, "warn"))
    return html.Div([about, progress, state, html.Div(buttons, className="buttons")], className="waiting-row")


def metric_status(jobs: Sequence[JobRecord]) -> Component | None:
    if not jobs:
        return None
    last = jobs[-1]
    if last.active:
        return badge(
            f"Computing {last.payload['metric']}: {(last.progress or {}).get('share', 0):.0%}", "busy"
        )
    return notice(
        last.error or (last.progress or {}).get("verdict", "Cancelled."), "bad" if last.error else "quiet"
    )

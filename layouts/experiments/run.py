"""One run's full record."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from dash import html
from dash.development.base_component import Component

from isgen.evaluation.metrics import Scores
from isgen.layouts.controls import button, buttons, dataset_link
from isgen.layouts.parts import badge, icon, notice, number, small_print, table
from isgen.store.experiments.records import RunRecord
from isgen.store.records import JobRecord

_MOST_CLASSES = 12
_MADE = {
    "shipped": "Shipped with isgen",
    "local": "Run here",
    "external": "External: run elsewhere and imported",
}


def run_view(
    record: RunRecord,
    extra: Mapping[str, float | None],
    classes: tuple[str, ...] | None,
    check: JobRecord | None,
    waits_for: str | None = None,
) -> list[Component]:
    """``check`` is the latest job that verifies the run, and ``waits_for`` says why that has not begun."""
    result = record.result
    settings = {
        name: value if isinstance(value, str) else json.dumps(value)
        for name, value in record.settings.items()
    }
    stored = datetime.fromtimestamp(record.created_at, UTC).strftime("%Y-%m-%d %H:%M UTC")
    about: dict[str, str | Component | None] = {
        "Algorithm": f"{result.algorithm} ({record.version}), seed {record.learner_seed}",
        "Dataset": html.Span([dataset_link(record.dataset, record.dataset_id), f", {record.rows}"]),
        "Method": record.method,
        "Origin": f"{_MADE[record.made]}, stored {stored}",
        "Machine": record.machine and f"{record.machine}, speed factor {record.speed_factor}",
        "Time limit": f"{record.time_limit:g} s" if record.time_limit else None,
    }
    numbers: dict[Any, object] = {
        **(vars(result.scores) if result.scores else result.reported or {}),
        "log_loss": result.log_loss,
        "seconds": result.seconds,
        **extra,
    }
    spreads: Mapping[Any, float] = result.scores.spread if result.scores else {}
    scores = {
        name.replace("_", " "): number(value, 4) + (f" ± {spreads[name]:.4f}" if name in spreads else "")
        for name, value in numbers.items()
        if isinstance(value, float)
    }
    lists = [
        html.Div([html.H3("Default settings" if record.is_default else "Settings"), _facts(settings)]),
        html.Div(
            [
                html.H3("Scores"),
                _facts(scores) if scores else notice(f"{result.status}: {result.reason}", "bad"),
            ]
        ),
    ]
    confusion = [_confusion(result.scores, classes)] if result.scores and classes else []
    return [
        _facts(about),
        html.Div(lists, className="fit"),
        *confusion,
        *_verification(record, check, waits_for),
    ]


def _facts(facts: Mapping[str, str | Component | None]) -> Component:
    rows = [
        html.Tr([html.Th(name, scope="row"), html.Td(value)])
        for name, value in facts.items()
        if value is not None
    ]
    return html.Table(html.Tbody(rows), className="table facts")


def _confusion(scores: Scores, classes: tuple[str, ...]) -> Component:
    if len(classes) > _MOST_CLASSES:
        return small_print(f"The confusion matrix of its {len(classes):,} classes is in evaluation.conf_mat.")
    counts = {(true, named): count for true, named, count in scores.confusion}
    rows = [
        [name, *(f"{counts.get((true, named), 0):,}" for named in range(len(classes)))]
        for true, name in enumerate(classes)
    ]
    return html.Div(table(["True ↓ predicted →", *classes], rows, "scores"), className="scroller")


def _verification(record: RunRecord, check: JobRecord | None, waits_for: str | None) -> list[Component]:
    eid, parts = record.result.experiment_id or "", []
    if check and not check.active:
        progress = check.progress or {}
        parts.append(
            notice(
                check.error or progress.get("verdict", "Cancelled."),
                "good" if progress.get("reproduced") else "warn",
            )
        )
    verify = button("Rerun to verify", "verify", eid, "primary")
    if waits_for:
        parts.append(small_print(waits_for))
        verify = badge("Queued", "quiet")
    elif check and check.active:
        verify = badge("Running again", "busy")
    predictions = (
        button([icon("download"), "Predictions"], "predictions", eid) if record.has_predictions else None
    )
    return parts if record.made == "external" else [*parts, buttons(verify, predictions, style="run")]

"""One run's record, in a dialog that the key ``run`` opens."""

import json
from contextlib import suppress
from typing import Any

from dash import Dash, Input, Output, ctx, no_update
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from isgen.callbacks.actions import hand_over, on_press
from isgen.callbacks.address import Query, change_view, stored_id
from isgen.callbacks.live import follows
from isgen.callbacks.page import Page
from isgen.data.write import write_csv
from isgen.errors import InputError, IsgenError
from isgen.layouts.experiments.run import run_view
from isgen.layouts.parts import notice
from isgen.services import Services
from isgen.services.jobs.kinds import JobKind


def register(app: Dash, services: Services, page: Page) -> None:
    def described(run_id: int) -> list[Component]:
        record, classes = services.runs.get(run_id), None
        with suppress(IsgenError):  # The corpus's raw table may not be installed.
            classes = services.datasets.table(record.dataset_id).classes
        checks = [
            job for job in services.run_jobs.recent(JobKind.VERIFY) if job.payload["experiment"] == run_id
        ]
        check = checks[-1] if checks else None
        waits_for = services.jobs.waits_for(check.id) if check else None
        return run_view(record, services.runs.extra_scores(run_id), classes, check, waits_for)

    @app.callback(
        Output("run-dialog", "opened"),
        Output("run-dialog", "title"),
        Output("run", "children"),
        page.reads("run"),
        follows("jobs"),
    )
    def show_run(text: object, _version: object) -> tuple[object, ...]:
        key, is_update = Query(text).get("run"), ctx.triggered_id == "jobs-version"
        if key is None:
            if is_update:
                raise PreventUpdate
            return False, no_update, no_update
        try:
            content = described(stored_id(key))
        except InputError as error:
            content = [notice(error.message, "bad")]
        return no_update if is_update else True, f"Run {key[:12]}", content

    @app.callback(Input("answer-grid", "cellClicked"), prevent_initial_call=True)
    def open_run(cell: Any) -> None:
        if cell and str(cell["colId"]).startswith("run-") and cell.get("value"):
            change_view(run=cell["value"])

    @app.callback(Input("run-dialog", "opened"), prevent_initial_call=True)
    def close_run(opened: object) -> None:
        if opened is False:
            change_view(run=None)

    @on_press(app, "verify")
    def verify(run_id: object) -> None:
        services.run_jobs.verify(stored_id(run_id))

    @on_press(app, "predictions")
    def download_predictions(run_id: object) -> None:
        if not services.runs.get(stored_id(run_id)).has_predictions:
            raise InputError("This run has no stored predictions. Rerun it first.")
        frame = services.runs.predictions(stored_id(run_id)).frame
        frame["probabilities"] = frame.probabilities.map(json.dumps)
        hand_over(
            write_csv([list(frame.columns), *frame.to_numpy(object).tolist()]), f"predictions-{run_id}.csv"
        )

"""The model behind a generated dataset: its recipe, and fresh samples of it."""

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from isgen.data import FORMATS
from isgen.generator import SIZE_NOTE
from isgen.layouts.dataset_ranking import bayes_ranking
from isgen.layouts.parts import action, attributes, file_link, number, section, small_print
from isgen.services import DatasetRecord, DatasetResults, ModelStudy
from isgen.text import counted


def model_sections(record: DatasetRecord, results: DatasetResults) -> list[Component]:
    if record.generation is None:
        return []
    study = record.generation.study
    buttons = [
        file_link("Recipe", f"/datasets/{record.id}.json"),
        action("Draw a fresh sample", "askForSample", data_id=record.id, data_rows=record.rows),
    ]
    model = section("Model", _landing(study), html.Div(buttons, className="buttons"))
    return [bayes_ranking(results, study.bayes_error), model] if study else [model]


def _landing(study: ModelStudy | None) -> Component:
    if study is None:
        return html.P("Its Bayes error and fresh samples come with its evaluation.", className="muted")
    return html.P(
        f"The dots on the map are {counted(len(study.fresh), 'fresh sample')} of the same size. "
        f"Their median drift from this dataset is {number(study.drift, 2)}."
    )


def sample_dialog() -> Component:
    """Outside the panel, which is redrawn as results arrive and would lose what has been typed."""
    numeric = {"autoComplete": "off", "inputProps": {"inputMode": "numeric"}}
    formats = [{"value": name, "label": each.title} for name, each in FORMATS.items()]
    fields = [
        dmc.TextInput(id="sample-rows", label="Rows", **numeric, **attributes(data_autofocus=True)),
        dmc.TextInput(id="sample-seed", label="Seed", placeholder="Random", **numeric),
    ]
    buttons = [action("Close", "closeSample"), html.Button("Download", className="button primary")]
    body = [
        html.Div(fields, className="fields two"),
        dmc.SegmentedControl(
            id="sample-format", data=formats, value="csv", size="xs", **attributes(aria_label="Format")
        ),
        small_print(SIZE_NOTE),
        html.P(id="sample-status", role="status"),
        html.Div(buttons, className="buttons end"),
    ]
    dialog: Component = dmc.Modal(
        html.Form(body, id="sample"),
        id="sample-dialog",
        title="Draw a fresh sample",
        centered=True,
        withCloseButton=False,
    )
    return dialog

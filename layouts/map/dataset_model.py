"""The model behind a generated dataset: its recipe, and fresh samples of it."""

from collections.abc import Sequence

from dash import html
from dash.development.base_component import Component

from isgen._support.text import counted
from isgen.data import FORMATS
from isgen.generator import SIZE_NOTE
from isgen.layouts.controls import button, buttons, dialog_footer, segments, select, text_field
from isgen.layouts.downloads import file_link
from isgen.layouts.map.aims import VARIED
from isgen.layouts.map.dataset_ranking import bayes_ranking
from isgen.layouts.parts import attributes, number, plain_div, section, small_print
from isgen.store.experiments.records import DatasetResults
from isgen.store.records import DatasetRecord, ModelStudy


def model_sections(
    record: DatasetRecord, results: DatasetResults, explanation: Sequence[str] | None
) -> list[Component]:
    """An ``explanation`` that is not known yet is filled in by its own callback."""
    if record.generation is None:
        return []
    study = record.generation.study
    recipe = file_link("Recipe", f"/datasets/{record.id}.json")
    sample = button("Draw a fresh sample", "ask-sample", record.id)
    model = section(
        "Model",
        html.P(explanation_text(explanation), id={"explanation": record.id}),
        _landing(study),
        buttons(recipe, sample, button("Start a series", "ask-series", record.id)),
    )
    if study is None or study.bayes_error is None:
        return [model]
    return [bayes_ranking(results, study.bayes_error), model]


def explanation_text(sentences: Sequence[str] | None) -> str:
    return "Working out what decides the class…" if sentences is None else " ".join(sentences)


def _landing(study: ModelStudy | None) -> Component:
    if study is None:
        return html.P("Its Bayes error and fresh samples come with its evaluation.", className="muted")
    if not study.fresh:
        return html.P("Its fresh samples are drawn on the paper's map.", className="muted")
    return html.P(
        f"The dots on the map are {counted(len(study.fresh), 'fresh sample')} of the same size. "
        f"Their median drift from this dataset is {number(study.drift, 2)}."
    )


def series_form(record: DatasetRecord) -> list[Component]:
    fields = [
        select("Setting", VARIED, id="model-varied", value="label_noise"),
        text_field(
            "model-values",
            "Its values",
            persistence=False,
            placeholder="0, 0.1, 0.2",
            **attributes(data_autofocus=True),
        ),
    ]
    body = [
        plain_div(fields, "fields two"),
        small_print(f"Each member is {record.name} with this one setting changed. There is no search."),
        *dialog_footer("model-refusal", "Start", "model-series", record.id),
    ]
    return [plain_div(body, "stack form")]


def sample_form(record: DatasetRecord) -> list[Component]:
    """The content of a dialog, since the panel is redrawn as results arrive and would lose what is typed."""
    fields = [
        text_field(
            "sample-rows", "Rows", str(record.rows), persistence=False, **attributes(data_autofocus=True)
        ),
        text_field("sample-seed", "Seed", persistence=False, placeholder="Random"),
    ]
    formats = {name: each.title for name, each in FORMATS.items()}
    body = [
        plain_div(fields, "fields two"),
        segments("Format", formats, id="sample-format", value="csv"),
        small_print(SIZE_NOTE),
        *dialog_footer("sample-refusal", "Download", "sample", record.id),
    ]
    return [plain_div(body, "stack form")]

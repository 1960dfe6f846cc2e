"""A look-alike beside its original, the list of a dataset's look-alikes, and the form for a harder one."""

from collections.abc import Mapping, Sequence

from dash import html
from dash.development.base_component import Component

from isgen.generator.likeness import MOST_COLUMNS, ColumnLikeness, Likeness
from isgen.layouts.controls import button, buttons, dataset_link, text_field
from isgen.layouts.parts import attributes, notice, number, plain_div, section, small_print, table
from isgen.services import DatasetRecord


def likeness_section(
    likeness: Likeness, name: str, original: DatasetRecord | None, errors: Mapping[str, tuple[float, float]]
) -> Component:
    """``errors`` are those of the algorithms that have run on both, if the original is stored."""
    hardness, errors = likeness.hardness, errors or likeness.errors
    by_learner: list[list[str | Component]] = [
        [learner, *map(number, pair)] for learner, pair in errors.items()
    ]
    rules = html.Ul([html.Li(rule) for rule in likeness.rules], className="column-rules")
    shown = f" Only the first {MOST_COLUMNS} columns are shown." * (len(likeness.columns) == MOST_COLUMNS)
    return section(
        "Beside its original",
        html.P(["A look-alike of ", dataset_link(original.name, original.id) if original else name, "."]),
        notice(hardness.words, "quiet") if hardness and hardness.is_confirmed else None,
        plain_div(list(map(_column, likeness.columns)), "likeness"),
        small_print(
            "Grey is the original, and blue the look-alike. "
            f"Three numbers are the 5th percentile, the median and the 95th.{shown}"
        ),
        *([html.P("Its rows keep these rules of the original:"), rules] if likeness.rules else []),
        table(["Error of", "Original", "Look-alike"], by_learner, "numbers"),
    )


def _column(column: ColumnLikeness) -> Component:
    tallest = max(map(max, column.shares)) or 1
    bars = [
        html.I(style={"height": f"{share / tallest:.0%}"}, className=side)
        for pair in zip(*column.shares, strict=True)
        for share, side in zip(pair, ("original", "lookalike"), strict=True)
    ]
    own, drawn = column.summaries
    lines = [html.B(column.name), html.Span(own, className="muted"), html.Span(drawn, className="lookalike")]
    return plain_div([plain_div(lines, "summaries"), plain_div(bars, "histogram")])


def lookalikes_section(lookalikes: Sequence[DatasetRecord]) -> Component | None:
    links = [html.Li(dataset_link(each.name, each.id)) for each in lookalikes]
    return section("Its look-alikes", html.Ul(links, className="column-rules")) if links else None


def harder_form(record: DatasetRecord) -> list[Component]:
    body = [
        text_field(
            "harder-rise",
            "Rise in balanced error",
            "0.1",
            persistence=False,
            **attributes(data_autofocus=True),
        ),
        small_print(
            f"Makes a look-alike of {record.name} whose classes overlap more, so that the best learner errs "
            "this much more. The rows, the class shares and the columns' distributions stay."
        ),
        html.P(id="harder-refusal", className="notice bad", role="alert"),
        buttons(
            button("Close", "close-dialog"),
            button("Start", "harder", record.id, "primary", data_on_enter=""),
            style="end",
        ),
    ]
    return [plain_div(body, "stack form")]

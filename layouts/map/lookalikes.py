"""Making a dataset like the open one, and setting a look-alike beside its original."""

from collections.abc import Mapping, Sequence

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from isgen.generator.likeness import MOST_COLUMNS, ColumnLikeness, Likeness
from isgen.layouts.controls import button, buttons, dataset_link, dialog_footer, text_field
from isgen.layouts.parts import attributes, icon, notice, number, plain_div, section, small_print, table
from isgen.store.records import DatasetRecord

_MATCHES = {
    "table": "A look-alike, with the same columns",
    "position": "At the same position",
    "features": "With the same ten features",
}


def imitation_menu(key: int | str, *, has_rows: bool) -> Component:
    """Its first items use none of the form's settings, which are out of sight in another tab."""
    matches = [match for match in _MATCHES if has_rows or match != "table"]
    items = [dmc.MenuItem(_MATCHES[match], id={"press": "like", "on": f"{match} {key}"}) for match in matches]
    with_settings = dmc.MenuItem(
        "With the Generate tab's settings…", id={"press": "ask-like", "on": f"{','.join(matches)} {key}"}
    )
    opener = html.Button(["Make one like this", icon("down")], className="button")
    dropdown = dmc.MenuDropdown([*items, dmc.MenuDivider(), with_settings])
    menu: Component = dmc.Menu([dmc.MenuTarget(opener), dropdown], shadow="md")
    return menu


def imitation_question(key: str, matches: Sequence[str], settings: Sequence[str]) -> list[Component]:
    """``settings`` words those that the user has given."""
    if settings:
        about = html.P(["With these settings from the Generate tab: ", html.B(", ".join(settings)), "."])
    else:
        about = html.P("The Generate tab has no settings yet. Type some there, or go on without any.")
    choices = [
        button(text, "like-as-set", f"{match} {key}") for match, text in _MATCHES.items() if match in matches
    ]
    return [plain_div([about, *choices, buttons(button("Close", "close-dialog"), style="end")], "stack")]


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
        *dialog_footer("harder-refusal", "Start", "harder", record.id),
    ]
    return [plain_div(body, "stack form")]

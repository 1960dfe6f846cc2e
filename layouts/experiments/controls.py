"""The fields in which a question is put. Each is a key of the address."""

from collections.abc import Iterable, Mapping, Sequence

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from isgen.layouts.controls import (
    REMEMBERED,
    TYPED,
    button,
    buttons,
    in_address,
    options,
    same,
    select,
    switch,
    view_link,
)
from isgen.layouts.experiments.page import VIEWS
from isgen.layouts.parts import attributes, icon, plain_div, section
from isgen.services.experiments.questions import Offer
from isgen.space.availability import marked
from isgen.store.console.examples import EXAMPLES, schema
from isgen.store.questions.terms import NO_RIVALS, OPERATORS, ORIGINS, PROPERTIES, Constraint, Question

ALL_DATASETS = "*"
CONSTRAINT_KEYS = ("where", "is", "value")
"""With a number after each, as in where1=min_leaf&is1=<&value1=8."""
_FIELDS = {
    "dataset": ("dataset", "measure"),
    "pair": ("algorithm", "rival", "measure", "origin"),
    "rivals": ("algorithm", "measure", "origin", "rivals"),
    "ranking": ("measure", "best", "scope", "origin"),
    "parameter": ("algorithm", "parameter", "scope", "measure", "origin"),
    "property": ("algorithm", "property", "measure", "origin"),
    "parameter-tree": ("algorithm", "dataset", "measure", "cuts"),
    "pair-tree": ("algorithm", "rival", "measure", "origin", "cuts"),
}


def question_form(
    q: Question, offer: Offer, cuts: str, taken: Sequence[int], free: int | None
) -> list[Component]:
    """``taken`` numbers the question's constraints in the address, and ``free`` the next one."""
    fields = [
        _field(name, q, offer, cuts) for name in _FIELDS[q.view] if name != "origin" or q.spans_datasets
    ]
    form = [html.H2(VIEWS[q.view]), plain_div(fields, "settings")]
    if q.spans_datasets:
        form.append(switch("Count flawed datasets", "flawed", q.flawed))
    if q.view in ("parameter", "property"):
        others = PROPERTIES if q.view == "property" else same(q.parameters)
        rows = [_constraint(slot, each, others, q) for slot, each in zip(taken, q.constraints, strict=True)]
        if free:
            tied = in_address(f"where{free}", None, clears=[f"is{free}", f"value{free}"])
            rows.append(select("Only where", others, placeholder="Add a constraint…", **tied))
        form.append(plain_div(rows, "constraints"))
    return form


def _field(name: str, q: Question, offer: Offer, cuts: str) -> Component:
    if name == "cuts":
        label = "Draw and large win from" if q.view == "pair-tree" else "Part the scores at"
        return _typed(label, name, cuts, "Automatic")
    algorithms = {each: marked(each, offer.unavailable) for each in offer.algorithms}
    others = {each: title for each, title in algorithms.items() if each != q.algorithm}
    if name == "rivals":
        chooser = dmc.MultiSelect(
            label="Rivals",
            data=options(others),
            searchable=True,
            comboboxProps={"keepMounted": False},
            **in_address(name, list(q.rivals), if_empty=NO_RIVALS),
        )
        return plain_div(chooser, "whole-row")
    fields: dict[str, tuple[str, Mapping[str, str], str]] = {
        "dataset": ("Dataset", same(offer.datasets), q.dataset),
        "scope": (
            "Dataset",
            {ALL_DATASETS: "All datasets", **same(offer.datasets)},
            q.dataset or ALL_DATASETS,
        ),
        "measure": ("Metric", {each.key: each.title for each in offer.measures}, q.measure.key),
        "origin": ("Datasets from", dict(ORIGINS.items()), q.origin),
        "algorithm": ("Algorithm", algorithms, q.algorithm),
        "rival": ("Against", others, q.rival),
        "parameter": ("Parameter", same(q.parameters), q.parameter),
        "property": ("Property", PROPERTIES, q.property),
        "best": ("Settings", {"no": "Default", "yes": "Best on each dataset"}, "yes" if q.best else "no"),
    }
    label, choices, chosen = fields[name]
    stale = {"algorithm": ["parameter"], "measure": ["cuts"]}.get(name, [])
    return select(label, choices, **in_address(name, chosen or None, clears=stale))


def _typed(label: str, key: str, value: str, placeholder: str) -> Component:
    field: Component = dmc.TextInput(
        label=label, placeholder=placeholder, debounce=True, autoComplete="off", **in_address(key, value)
    )
    return field


def _constraint(slot: int, constraint: Constraint, titles: Mapping[str, str], q: Question) -> Component:
    title = titles[constraint.name]
    operator = select(title, dict(OPERATORS.items()), **in_address(f"is{slot}", constraint.operator))
    if q.view == "property":
        value = _typed("Value", f"value{slot}", constraint.value, "A number")
    else:
        values = same(filter(None, (*q.parameters[constraint.name].values, constraint.value)))
        value = select(
            "Value", values, placeholder="Choose…", **in_address(f"value{slot}", constraint.value or None)
        )
    about = {"aria-label": f"Remove the constraint on {title}"}
    gone = {f"{key}{slot}": None for key in CONSTRAINT_KEYS}
    return plain_div(
        [operator, value, view_link(icon("close"), "/experiments", "button close", about=about, **gone)],
        "constraint",
    )


def console_form(sql: str) -> list[Component]:
    """The tab remembers a draft for as long as the address holds the query that it was begun from."""
    titles = {text: title for title, text in EXAMPLES.items()}
    tied = in_address("sql", sql if sql in titles else None, clears=["x", "y"])
    head = [
        html.H2("SQL console"),
        select("The paper's queries", titles, placeholder="Choose…", w=280, **tied),
    ]
    editor = dmc.Textarea(
        id="sql",
        value=sql,
        autosize=True,
        minRows=6,
        maxRows=18,
        spellCheck=False,
        **REMEMBERED,
        **TYPED,
        **attributes(aria_label="SQL"),
    )
    hint = html.Span("Ctrl+Enter. Read-only, for 10 seconds at most.", className="small-print")
    run = buttons(button("Run", "run-sql", style="primary", data_on_enter=""), hint, style="run")
    return [plain_div(head, "sheet-head"), plain_div([editor, run], "stack form")]


def axis_fields(columns: Iterable[str], x: str, y: str) -> Component:
    fields = [
        select("Across", same(columns), **in_address("x", x)),
        select("Up", same(columns), **in_address("y", y)),
    ]
    return plain_div(fields, "settings")


def schema_section() -> Component:
    tables = [
        html.Details(
            [
                html.Summary(name),
                *(html.Div([html.Code(column), html.Small(kind)]) for column, kind in columns.items()),
            ]
        )
        for name, columns in schema().items()
    ]
    return section("Tables", html.Div(tables, className="schema"))

"""The fields in which a question is put. Each names its part of the question in data-ask."""

from collections.abc import Iterable, Mapping

from dash import html
from dash.development.base_component import Component

from isgen.layouts.experiments.page import VIEWS
from isgen.layouts.parts import action, attributes, close_button, native_input, native_select, section
from isgen.services.experiments.questions import MOST_CONSTRAINTS, Offer
from isgen.store.console.examples import EXAMPLES, schema
from isgen.store.questions.terms import OPERATORS, PROPERTIES, Constraint, Question

_FIELDS = {
    "dataset": ("dataset", "measure"),
    "pair": ("algorithm", "rival", "measure"),
    "ranking": ("measure", "best", "scope"),
    "parameter": ("algorithm", "parameter", "scope", "measure"),
    "property": ("algorithm", "property", "measure"),
    "parameter-tree": ("algorithm", "dataset", "measure", "cuts"),
    "pair-tree": ("algorithm", "rival", "measure", "cuts"),
}


def question_form(q: Question, offer: Offer) -> list[Component]:
    fields = [_field(name, q, offer) for name in _FIELDS[q.view]]
    form: list[Component] = [html.H2(VIEWS[q.view]), html.Div(fields, className="settings")]
    if q.view in ("parameter", "property"):
        others = PROPERTIES if q.view == "property" else _same(q.parameters)
        rows = [_constraint(index, each, others, q) for index, each in enumerate(q.constraints)]
        if len(rows) < MOST_CONSTRAINTS:
            rows.append(
                native_select("Only where", {"": "Add a constraint…", **others}, "", data_ask="constraint")
            )
        form.append(html.Div(rows, className="constraints"))
    return form


def _field(name: str, q: Question, offer: Offer) -> Component:
    if name == "cuts":
        label = "Draw and large win from" if q.view == "pair-tree" else "Part the scores at"
        return native_input(
            label, " ".join(f"{cut:g}" for cut in q.cuts), placeholder="Automatic", data_ask=name
        )
    label, choices, chosen = {
        "dataset": ("Dataset", _same(offer.datasets), q.dataset),
        "scope": ("Dataset", {"": "All datasets", **_same(offer.datasets)}, q.dataset),
        "measure": ("Metric", {each.key: each.title for each in offer.measures}, q.measure.key),
        "algorithm": ("Algorithm", _same(offer.algorithms), q.algorithm),
        "rival": ("Against", _same(each for each in offer.algorithms if each != q.algorithm), q.rival),
        "parameter": ("Parameter", _same(q.parameters), q.parameter),
        "property": ("Property", PROPERTIES, q.property),
        "best": ("Settings", {"": "Default", "best": "Best on each dataset"}, "best" * q.best),
    }[name]
    return native_select(label, choices, chosen, data_ask="dataset" if name == "scope" else name)


def _constraint(index: int, constraint: Constraint, titles: Mapping[str, str], q: Question) -> Component:
    about = {"data_ask": "constraints", "data_index": index}
    title = titles[constraint.name]
    operator = native_select(
        title, dict(OPERATORS.items()), constraint.operator, data_part="operator", **about
    )
    if q.view == "property":
        value = native_input("Value", constraint.value, placeholder="A number", data_part="value", **about)
    else:
        values = {"": "Choose…", **_same(q.parameters[constraint.name].values)}
        value = native_select("Value", values, constraint.value, data_part="value", **about)
    remove = close_button(f"Remove the constraint on {title}", "removeConstraint", data_index=index)
    return html.Div([operator, value, remove], className="constraint")


def console_form(sql: str) -> list[Component]:
    examples = {"": "Choose…"} | {text: title for title, text in EXAMPLES.items()}
    head = [html.H2("SQL console"), native_select("The paper's queries", examples, "", data_ask="example")]
    editor = html.Textarea(
        sql,
        id="sql",
        rows=min(max(sql.count("\n") + 2, 6), 18),
        spellCheck="false",
        **attributes(aria_label="SQL"),
    )
    run = [
        action("Run", "runSql", "primary"),
        html.Span("Ctrl+Enter. Read-only, for 10 seconds at most.", className="small-print"),
    ]
    return [html.Div(head, className="sheet-head"), editor, html.Div(run, className="buttons run")]


def axis_fields(columns: Iterable[str], x: str, y: str) -> Component:
    fields = [
        native_select(label, _same(columns), chosen, data_ask=key)
        for label, key, chosen in (("Across", "x", x), ("Up", "y", y))
    ]
    return html.Div(fields, className="settings")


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


def _same(names: Iterable[str]) -> dict[str, str]:
    return {name: name for name in names}

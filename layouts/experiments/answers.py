"""An answer: what it comes to, its chart, its SQL and its table."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import dash_ag_grid as dag
import pandas as pd
from dash import html
from dash.development.base_component import Component

from isgen._support.text import counted, one_of, unscored
from isgen.evaluation.meta_tree import MetaTree
from isgen.layouts.controls import button, buttons, view_link
from isgen.layouts.parts import figures, icon, notice, number, plain_div, small_print
from isgen.learners.outline import Node
from isgen.plots import Figure, Theme
from isgen.plots.answers import any_figure, effect_figure, pair_figure, ranking_figure, spread_figure
from isgen.plots.report_figures import critical_difference_figure
from isgen.plots.style import CLASS_COLOURS
from isgen.services.experiments.omissions import Omission
from isgen.services.experiments.questions import ParameterMeans, Unfinished
from isgen.services.experiments.rivals import HEADINGS, RivalResults
from isgen.store.console import Rows
from isgen.store.questions.terms import PROPERTIES, Question

_SIGNS = {"<=": "≤", "!=": "≠"}


def tree_view(tree: MetaTree, row_is: str, method: str) -> list[Component]:
    numbers: list[tuple[str | Component, str]] = [
        ("cross-validated accuracy", f"{tree.accuracy:.1%}"),
        ("always naming the largest class", f"{tree.baseline:.1%}"),
    ]
    key = [html.Span([_swatch(index), name]) for index, name in enumerate(tree.classes)]
    return [
        figures(numbers, "tiles"),
        small_print(f"J48 on {counted(round(sum(tree.nodes[0].counts)), row_is)}. {method}"),
        html.Div(key, className="tree-key"),
        html.Div(html.Ul(_branch(tree.nodes, 0), className="tree"), className="scroller", tabIndex=0),
    ]


def _branch(nodes: list[Node], at: int) -> Component:
    node, total = nodes[at], sum(nodes[at].counts)
    condition = html.Span(_condition(node.condition), className="condition") if node.condition else None
    if node.attribute is not None:
        children = [_branch(nodes, index) for index, other in enumerate(nodes) if other.parent == at]
        return html.Li([condition, html.B(node.attribute, className="test"), html.Ul(children)])
    mix = html.Span(
        [_swatch(index, count) for index, count in enumerate(node.counts) if count], className="mix"
    )
    leaf = [html.B(node.prediction), html.Small(f"{max(node.counts):.0f} of {total:.0f}"), mix]
    return html.Li([condition, html.Span(leaf, className="leaf")])


def _condition(text: str) -> str:
    sign, _, value = text.partition(" ")
    return (
        f"{_SIGNS.get(sign, sign)} {f'{float(value):.4g}' if sign in ('<=', '>') and '.' in value else value}"
    )


def _swatch(index: int, weight: float = 0) -> Component:
    return html.I(style={"background": CLASS_COLOURS[index], "flexGrow": weight})


TIE = 1e-12
EXPORTS = ("CSV", "LaTeX")
PICTURES = ("SVG", "PNG")
_NAMED_WINNERS = 4
_NAMED_DATASETS = 300
_HEADINGS = {
    "eid": "Run",
    "did": "Dataset id",
    "dataset": "Dataset",
    "algorithm": "Algorithm",
    "is_default": "At defaults",
    "settings": "Settings",
    "source": "Source",
    "variance": "Variance",
    "mean_rank": "Mean rank",
    "datasets": "Datasets",
    "most_settings": "Most settings tried",
    "runs": "Runs",
    **PROPERTIES,
}
_COLUMN_WIDTHS = {
    "settings": {"flex": 4, "minWidth": 300},
    "dataset": {"flex": 2, "minWidth": 190},
    **{name: {"minWidth": 80 if name in ("wins", "ties", "losses") else 96} for name in HEADINGS},
    "verdict": {"minWidth": 150},
}
_DATASETS = {
    "corpus": "the corpus",
    "added": "own datasets",
    "generated": "generated datasets",
    "real": "real datasets",
    "all": "all datasets",
}
_GRID_ROWS, _ROW_PIXELS = 12, 28


class Finding(NamedTuple):
    summary: list[Component]
    figure: Figure | None = None


def finding(q: Question, frame: pd.DataFrame, baseline: float | None, theme: Theme) -> Finding:
    measure = q.measure.title
    if q.view == "dataset":
        figure = spread_figure(frame, measure, q.measure.higher_is_better, baseline, theme)
        return Finding([_spread(q, frame, baseline)], figure)
    if q.view == "pair":
        gains = (frame.score_a - frame.score_b) * (1 if q.measure.higher_is_better else -1)
        tie = max(TIE, *(q.rounding.get(name, 0) for name in (q.algorithm, q.rival)))
        signs = (gains > tie).astype(int) - (gains < -tie)
        record = [(f"{q.algorithm} wins", 1), ("ties", 0), (f"{q.rival} wins", -1)]
        summary = [
            figures([(label, f"{(signs == sign).sum():,}") for label, sign in record], "tiles"),
            _at_defaults(frame),
        ]
        return Finding(summary, pair_figure(frame, (q.algorithm, q.rival), measure, signs, theme))
    if q.view == "ranking":
        return Finding([small_print(_ranking_basis(q, frame))], ranking_figure(frame, measure, theme))
    varies = (frame[[q.property, "score"]].nunique() > 1).all()
    rho = number(frame[q.property].rank().corr(frame.score.rank()), 2) if varies else "–"
    figure = any_figure(frame, q.property, "score", theme, (PROPERTIES[q.property], measure))
    return Finding([figures([("Spearman's ρ", rho)], "tiles"), _at_defaults(frame)], figure)


def parameter_finding(
    q: Question, frame: pd.DataFrame, means: ParameterMeans, baseline: float | None, theme: Theme
) -> Finding:
    datasets = 1 if q.dataset else frame.did.nunique()
    count = f"{counted(len(frame), 'run')}. The spread comes from the other parameters."
    about = count if q.dataset else f"{counted(datasets, 'dataset')}."
    figure = effect_figure(frame, means.means, q.parameter, q.measure.title, baseline, theme)
    return Finding([small_print(f"{about} {means.basis(frame.value.nunique(), datasets)}")], figure)


def ranking_finding(q: Question, ranking: RivalResults, theme: Theme) -> Finding:
    comparison, verdicts = ranking.comparison, [each.verdict for each in ranking.records.values()]
    tiles = [
        (f"place of {q.algorithm} by mean rank", f"{ranking.place} of {len(ranking.algorithms)}"),
        ("rivals that it beats", str(verdicts.count("better"))),
        ("rivals that beat it", str(verdicts.count("worse"))),
    ]
    datasets = counted(len(comparison.errors), "real dataset" if q.origin == "real" else "dataset")
    basis = (
        f"At default settings, on {datasets} from "
        f"{comparison.sources} sources, each counted once. Both tests have Holm's correction for all pairs, "
        f"and the verdict is Wilcoxon's. A difference is {q.algorithm}'s score less the rival's, with "
        "Student's interval over the sources. A failed run is a loss in the ranks and the sign test. "
        "Two algorithms with dots on one bar are not clearly different."
    )
    figure = critical_difference_figure(*ranking.diagram(), theme)
    return Finding([figures(tiles, "tiles"), small_print(basis)], figure)


def left_out(unchosen: str, algorithms: Sequence[Omission], datasets: Omission | None) -> list[Component]:
    """The algorithms are named at once, and the datasets on a click, since they may be hundreds."""
    lines = [*filter(None, [unchosen]), *(f"{reason}: {', '.join(names)}." for reason, names in algorithms)]
    parts = list(map(small_print, lines))
    if datasets:
        reason, names = datasets
        more = f" and {len(names) - _NAMED_DATASETS:,} more" * (len(names) > _NAMED_DATASETS)
        content: list[Component] = [
            html.Summary(f"{reason}."),
            html.P(", ".join(names[:_NAMED_DATASETS]) + more),
        ]
        parts.append(html.Details(content, className="small-print", disable_n_clicks=True))
    return [plain_div(parts, "left-out")] if parts else []


def unavailable_note(names: Sequence[str], unavailable: Mapping[str, str]) -> list[Component]:
    """Algorithms that need the same package share a sentence."""
    by_reason = defaultdict(list)
    for name in filter(unavailable.get, names):
        by_reason[unavailable[name].removeprefix(name)].append(name)
    lines = [", ".join(alike) + reason for reason, alike in by_reason.items()]
    return [small_print(" ".join(lines))] if lines else []


def unfinished_notice(runs: Unfinished) -> list[Component]:
    if not (said := unscored(runs.timed_out, runs.failed)):
        return []
    link = view_link("List them", "/experiments", view="console", sql=runs.sql, x=None, y=None)
    return [notice([f"{said}, and cannot be shown. ", link], "warn")]


def _at_defaults(frame: pd.DataFrame) -> Component:
    return small_print(
        f"At default settings, on {counted(len(frame), 'dataset')}. Drag over points to pick them."
    )


def _spread(q: Question, frame: pd.DataFrame, baseline: float | None) -> Component:
    best = frame.score.max() if q.measure.higher_is_better else frame.score.min()
    winners = list(frame.algorithm[(frame.score - best).abs() <= TIE].unique())
    more = f" and {len(winners) - _NAMED_WINNERS} more" * (len(winners) > _NAMED_WINNERS)
    numbers: list[tuple[str | Component, str]] = [
        (f"runs of {counted(frame.algorithm.nunique(), 'algorithm')}", f"{len(frame):,}"),
        (f"{q.measure.title} at best, by {', '.join(winners[:_NAMED_WINNERS])}{more}", number(best)),
    ]
    if baseline is not None:
        numbers.append((f"{q.measure.title} of the majority class", number(baseline)))
    return figures(numbers, "tiles")


def _ranking_basis(q: Question, frame: pd.DataFrame) -> str:
    basis = f"On the {counted(int(frame.datasets.iloc[0]), 'dataset')} where all of these have a result."
    if not q.dataset:
        basis += " Each source counts once, however many variants it has."
    return (
        basis
        + " Best settings are chosen in hindsight, which favours those that have had more tried." * q.best
    )


def caption(q: Question) -> str:
    """Name an answer in a few words, for an exported chart's title and for its files."""
    subject = {
        "dataset": "All algorithms",
        "pair": f"{q.algorithm} against {q.rival}",
        "rivals": f"{q.algorithm} against its rivals",
        "ranking": f"Ranking at {'best' if q.best else 'default'} settings",
        "parameter": f"{q.algorithm} by {q.parameter}",
        "property": f"{q.algorithm} by {PROPERTIES[q.property]}",
        "parameter-tree": f"Settings of {q.algorithm}",
        "pair-tree": f"Where {q.algorithm} beats {q.rival}",
    }[q.view]
    return f"{subject}: {q.measure.title} on {_DATASETS[q.origin] if q.spans_datasets else q.dataset}"


def headings(q: Question) -> dict[str, str]:
    """Words for the columns of a question's SQL."""
    measure = q.measure.title
    return _HEADINGS | {
        "score": measure,
        "score_a": f"{measure} of {q.algorithm}",
        "score_b": f"{measure} of {q.rival}",
        "eid_a": f"Run of {q.algorithm}",
        "eid_b": f"Run of {q.rival}",
        "mean": f"{measure}, mean",
        "value": q.parameter,
        **(HEADINGS if q.view == "rivals" else {}),
    }


def evidence(rows: Rows, sql: str | None, titles: Mapping[str, str], *, has_chart: bool) -> list[Component]:
    """The table, under a bar. The console has its SQL in sight already, and its own words for the columns."""
    export = buttons(
        *(button([icon("download"), form], "export-answer", form) for form in EXPORTS),
        *(button([icon("download"), form], "export-chart", form) for form in PICTURES if has_chart),
    )
    has_runs = any(name.startswith("eid") for name in rows.columns)
    opens = " Click a run's number to open it." * (has_runs and bool(rows.rows))
    head = [html.P(f"{counted(len(rows.rows), 'row')}.{opens}", className="muted"), export]
    parts = [notice(rows.warning or "", "warn"), plain_div(head, "sheet-head")]
    if sql:
        edit = view_link(
            "Edit in the console", "/experiments", "button small", view="console", sql=sql, x=None, y=None
        )
        parts.insert(
            0,
            html.Details([html.Summary("SQL"), html.Pre(sql), edit], className="sql", disable_n_clicks=True),
        )
    return [*parts, _grid(rows, titles)] if rows.rows else parts


def highlight_link(dataset_ids: Sequence[int]) -> Component:
    label = f"Highlight {counted(len(dataset_ids), 'dataset')} on the map"
    return view_link(label, "/", "button primary", highlight=",".join(map(str, dataset_ids)))


def _grid(rows: Rows, titles: Mapping[str, str]) -> Component:
    """Fields are numbered, since the grid would read a dot in a name as a path."""
    columns = [
        {"field": str(index), "headerName": titles.get(name, name)}
        | ({"colId": f"run-{index}", "cellClass": "run"} if name.startswith("eid") else {})
        | _COLUMN_WIDTHS.get(name, {})
        for index, name in enumerate(rows.columns)
    ]
    table: Component = dag.AgGrid(
        id="answer-grid",
        columnDefs=columns,
        rowData=[[_short(value) for value in row] for row in rows.rows],
        defaultColDef={
            "flex": 1,
            "minWidth": 130,
            "cellDataType": False,
            "wrapHeaderText": True,
            "autoHeaderHeight": True,
        },
        dashGridOptions={"rowHeight": _ROW_PIXELS, "headerHeight": 32, "enableCellTextSelection": True},
        style={"height": 68 + _ROW_PIXELS * min(max(len(rows.rows), 2), _GRID_ROWS)},
    )
    return table


def _short(value: object) -> object:
    if isinstance(value, float) and value:
        return round(value, max(0, 4 - math.floor(math.log10(abs(value)))))
    return value[:300] if isinstance(value, str) else value


def console_axes(frame: pd.DataFrame, x: object, y: object) -> tuple[str, str]:
    """Unless the user has chosen: the first number that is no id, over the first other column."""
    names = sorted(
        frame.columns, key=lambda name: name.startswith("eid") or name in ("did", "lid", "liid", "diid")
    )
    up = one_of([next((name for name in names if frame[name].dtype.kind in "fi"), names[-1]), *names], y)
    return one_of([*(name for name in names if name != up), up], x), up

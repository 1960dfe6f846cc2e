"""Run a reproduction to its end, and write its report."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from html import escape
from importlib.resources import files
from pathlib import Path
from typing import Literal

from plotly.offline import get_plotlyjs
from sklearn.utils.parallel import Parallel, delayed

from isgen.data.corpus import shipped_measurements
from isgen.generator.request import REACHED_MSE
from isgen.learners import ALGORITHMS
from isgen.plots import Figure
from isgen.plots.paper_figures import Sized, landings_figure, size_figures, targets_figure
from isgen.services.reproduce.folder import HYPERCUBE, QUESTIONS, REPORT, TABLE_1, Folder
from isgen.services.reproduce.plan import Part, ReproductionPlan, position, template_features
from isgen.services.reproduce.published import CITATION, EVALUATIONS, REPEATS, TEMPLATES
from isgen.services.reproduce.questions import Reply, replies
from isgen.services.reproduce.repeat import carry_out
from isgen.services.reproduce.summary import (
    Done,
    RowComparison,
    Summary,
    hypercube_csv,
    questions_csv,
    shown_hypercube,
    shown_trial,
    table_1_csv,
)

_CHART_OPTIONS = {"responsive": True, "displayModeBar": False}


def report_html(summary: Summary) -> str:
    style = files("isgen.plots").joinpath("report.css").read_text(encoding="utf-8")
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Reproducing the paper: {summary.plan.title}</title><link rel="icon" href="data:,">
<style>{style}</style><script>{get_plotlyjs()}</script></head>
<body><main><h1>Reproducing {CITATION}</h1>
<p class="run">{summary.description}</p>
<p>The paper made {REPEATS} repeats of at most {EVALUATIONS:,} evaluations. A search stops once its MSE is
below {REACHED_MSE}. These repeats took {summary.cpu_seconds / 60:,.1f} minutes of processor time.</p>
<h2>Table 1. Imitating Iris and Heart</h2>{_table_1(summary)}
<h2>Targets spread over the map</h2>{_hypercube(summary)}
{_figures(summary)}
<h1 class="later">Reproducing Vanschoren and Blockeel</h1>{_questions(summary)}</main></body></html>
"""


def _table_1(summary: Summary) -> str:
    if not summary.table:
        return "<p>Not run. Add it with <code>--only trials</code> and the same folder.</p>"
    head = _cells("th", ("Trial", "Source", "MSE", "ρ", *ALGORITHMS, "Reached", "Evaluations"))
    bodies = "".join(_trial(comparison, summary.plan.trials.repeats) for comparison in summary.table)
    return f"""<p>Means over the repeats, with weighted error rates in per cent. ρ is the correlation between
a trial's ten errors and its target's. Evaluations are the median.</p>
<div class="wide"><table><thead><tr>{head}</tr></thead>{bodies}</table></div>
<ul><li>Iris is scikit-learn's table, with isgen's own features and errors as the target. For Heart, both
are the published ones, so its ρ compares isgen's algorithms with the authors'.</li>
<li>The paper calls the mixed Iris trial 3/3, but defines it with 4 continuous and 3 categorical attributes.
This run follows the definition.</li></ul>"""


def _trial(comparison: RowComparison, repeats: int) -> str:
    rows = shown_trial(comparison)
    title = f"{comparison.dataset}: {comparison.trial.lower()}<small>{comparison.size}</small>"
    lines = []
    for row in rows:
        heading = f'<th scope="rowgroup" rowspan="{len(rows)}">{title}</th>' if row is rows[0] else ""
        effort = ("", "")
        if row["source"] == "isgen" and comparison.reached is not None:
            effort = (f"{comparison.reached} of {repeats}", f"{comparison.median_evaluations:,.0f}")
        lines.append(f'<tr class="{row["source"]}">{heading}{_cells("td", (*row.values(), *effort))}</tr>')
    kind = "target" if comparison.reached is None else "trial"
    return f'<tbody class="{kind}">{"".join(lines)}</tbody>'


def _hypercube(summary: Summary) -> str:
    if not summary.hypercube:
        return "<p>Not run. Add it with <code>--only hypercube</code> and the same folder.</p>"
    head = _cells("th", ("Size", "Searches that reached", "Mean MSE", "The paper's mean MSE"))
    rows = "".join(f"<tr>{_cells('td', row.values())}</tr>" for row in shown_hypercube(summary))
    return f"""<p>Ten Latin-hypercube targets within the bounds of the paper's datasets, each tried at two
fixed sizes. The paper does not list its targets, so these are a new draw, and the means depend on it.</p>
<div class="wide"><table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table></div>"""


def _questions(summary: Summary) -> str:
    if not summary.questions:
        return "<p>Not run. Add it with <code>--only questions</code> and the same folder.</p>"
    return "<p>Their questions, put to the runs that isgen ships.</p>" + "".join(
        map(_reply, summary.questions)
    )


def _reply(reply: Reply) -> str:
    sides = {"The paper": reply.paper, "isgen": reply.isgen, "Differences": reply.differences}
    parts = [f"<p><b>{side}.</b> {escape(text)}</p>" for side, text in sides.items()]
    if reply.table:
        texts = (
            (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row.values())
            for row in reply.table
        )
        rows = "".join(f"<tr>{_cells('td', row)}</tr>" for row in texts)
        head = _cells("th", reply.table[0])
        parts.append(f'<table class="short"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>')
    tree = reply.tree and f"<pre>{escape(reply.tree)}</pre>"
    return f"<h2>{escape(reply.question)}</h2>{''.join(parts)}{tree}"


def _figures(summary: Summary) -> str:
    corpus = [
        Sized(each.name, position(each.features), each.rows, each.attributes, each.classes)
        for each in shipped_measurements()
    ]
    templates = {template.name: position(template_features(template)) for template in TEMPLATES}
    sections = [
        _section(
            2,
            "Size across the map",
            f"The {len(corpus)} datasets of isgen's built-in corpus, coloured on logarithmic scales.",
            size_figures(corpus),
        ),
        _section(
            3,
            "The targets",
            "Iris and Heart are the targets of Table 1. The crosses are the Latin-hypercube targets.",
            [targets_figure(corpus, templates, summary.plan.targets())],
        ),
    ]
    if summary.hypercube:
        landed = [
            landings_figure(
                corpus, templates, spread.dataset, [(each.target, each.z) for each in spread.landings]
            )
            for spread in summary.hypercube
        ]
        caption = "A line joins each target to the nearest dataset that a search found at that size."
        sections.append(_section(4, "Where the datasets landed", caption, landed))
    return "".join(sections)


def _section(number: int, title: str, caption: str, figures: list[Figure]) -> str:
    charts = "".join(_chart(f"figure-{number}-{panel}", figure) for panel, figure in enumerate(figures, 1))
    return f'<h2>Figure {number}. {title}</h2><p>{caption}</p><div class="panels">{charts}</div>'


def _chart(name: str, figure: Figure) -> str:
    # Drawn once the page is laid out, since a panel's width depends on those that follow it.
    content = json.dumps(figure | {"config": _CHART_OPTIONS}).replace("<", "\\u003c")
    draw = f'addEventListener("DOMContentLoaded", () => Plotly.newPlot("{name}", {content}))'
    return f'<div id="{name}"></div><script>{draw}</script>'


def _cells(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{text}</{tag}>" for text in texts)


class Reproduction:
    def __init__(
        self, path: Path, plan: ReproductionPlan, only: Part | Literal["questions"] | None = None
    ) -> None:
        self._asks = only in (None, "questions")
        self._plan = plan
        self._repeats = plan.repeats()
        self._folder = Folder(path, plan)
        asked = [repeat for repeat in self._repeats if only in (None, repeat.part)]
        self.due = [repeat for repeat in asked if self._folder.finished(repeat.name) is None]
        self.resumed = len(asked) - len(self.due)

    def run(self, processes: int, on_repeat: Callable[[str], None]) -> None:
        """Make the repeats that are due, and give ``on_repeat`` each one's name once it is saved."""
        pool = Parallel(processes, return_as="generator_unordered", batch_size=1)
        for finished, table in pool(delayed(carry_out)(repeat) for repeat in self.due):
            self._folder.keep(finished, table)
            on_repeat(finished.name)

    def summary(self) -> Summary:
        """Summarise each part that the folder holds in full, whichever run made it."""
        asks = self._asks or (self._folder.path / QUESTIONS).exists()
        summary = Summary.of(self._plan, self._whole("trials"), self._whole("hypercube"))
        return replace(summary, questions=replies() if asks else [])

    def write(self, summary: Summary) -> list[Path]:
        contents = {REPORT: report_html(summary).encode()}
        if summary.table:
            contents[TABLE_1] = table_1_csv(summary)
        if summary.hypercube:
            contents[HYPERCUBE] = hypercube_csv(summary)
        if summary.questions:
            contents[QUESTIONS] = questions_csv(summary)
        return [self._folder.write(name, content) for name, content in contents.items()]

    def _whole(self, part: Part) -> Done:
        repeats = [repeat for repeat in self._repeats if repeat.part == part]
        done = [(repeat, finished) for repeat in repeats if (finished := self._folder.finished(repeat.name))]
        return done if len(done) == len(repeats) else []

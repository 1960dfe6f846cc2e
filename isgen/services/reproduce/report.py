"""Run a reproduction to its end, and write its report."""

from collections.abc import Callable
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Literal, NamedTuple

from jinja2 import Environment, PackageLoader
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
from isgen.services.reproduce.questions import replies
from isgen.services.reproduce.repeat import carry_out
from isgen.services.reproduce.summary import (
    Done,
    Summary,
    hypercube_csv,
    questions_csv,
    shown_hypercube,
    shown_trial,
    table_1_csv,
)


class Panels(NamedTuple):
    """One of the paper's figures."""

    number: int
    title: str
    caption: str
    figures: list[Figure]


def report_html(summary: Summary) -> str:
    environment = Environment(loader=PackageLoader(__package__, "."), autoescape=True, trim_blocks=True)
    return environment.get_template("report.html").render(
        summary=summary,
        style=files("isgen.plots").joinpath("report.css").read_text(encoding="utf-8"),
        plotly=get_plotlyjs(),
        paper={"citation": CITATION, "repeats": REPEATS, "evaluations": EVALUATIONS, "mse": REACHED_MSE},
        algorithms=ALGORITHMS,
        trials=[(comparison, shown_trial(comparison)) for comparison in summary.table],
        hypercube=shown_hypercube(summary),
        figures=_figures(summary),
    )


def _figures(summary: Summary) -> list[Panels]:
    corpus = [
        Sized(each.name, position(each.features), each.rows, each.attributes, each.classes)
        for each in shipped_measurements()
    ]
    templates = {template.name: position(template_features(template)) for template in TEMPLATES}
    sections = [
        Panels(
            2,
            "Size across the map",
            f"The {len(corpus)} datasets of isgen's built-in corpus, coloured on logarithmic scales.",
            size_figures(corpus),
        ),
        Panels(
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
        sections.append(Panels(4, "Where the datasets landed", caption, landed))
    return sections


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

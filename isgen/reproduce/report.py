"""Run a reproduction to its end, and write its report."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Literal, NamedTuple

from jinja2 import Environment, PackageLoader
from plotly.offline import get_plotlyjs
from sklearn.utils.parallel import Parallel, delayed

from isgen._support.files import write_atomically
from isgen.data.corpus import shipped_measurements
from isgen.errors import InputError
from isgen.features.registry import FEATURES_VERSION
from isgen.generator.request import REACHED_MSE
from isgen.learners import ALGORITHMS, learner_named
from isgen.plots import Figure
from isgen.plots.paper_figures import Sized, landings_figure, size_figures, targets_figure
from isgen.reproduce.plan import Finished, Part, ReproductionPlan, carry_out, position, template_features
from isgen.reproduce.published import CITATION, EVALUATIONS, REPEATS, TEMPLATES
from isgen.reproduce.questions import replies
from isgen.reproduce.summary import (
    Done,
    Summary,
    hypercube_csv,
    questions_csv,
    shown_hypercube,
    shown_trial,
    table_1_csv,
)

REPORT, TABLE_1, HYPERCUBE, QUESTIONS = "report.html", "table1.csv", "hypercube.csv", "questions.csv"
_SETTINGS, _REPEATS = "reproduction.json", "repeats"


class Folder:
    def __init__(self, path: Path, plan: ReproductionPlan) -> None:
        """Claim a new folder, or check that an old one was made by the same plan and the same code."""
        self.path = path
        settings = _settings(plan)
        try:
            if (path / _SETTINGS).exists():
                self._check_same(settings)
            else:
                self._check_free()
                path.mkdir(parents=True, exist_ok=True)
                self.write(_SETTINGS, json.dumps(settings, indent=2).encode())
            (path / _REPEATS).mkdir(exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot use {path} as the folder: {error.strerror}.") from None

    def write(self, name: str, content: bytes) -> Path:
        write_atomically(self.path / name, content)
        return self.path / name

    def keep(self, finished: Finished, table: bytes) -> None:
        self.write(f"{_REPEATS}/{finished.name}.csv", table)
        self.write(f"{_REPEATS}/{finished.name}.json", json.dumps(asdict(finished)).encode())

    def finished(self, name: str) -> Finished | None:
        """Load a saved repeat. None if it is missing or damaged, so that it is made again."""
        try:
            saved = json.loads((self.path / _REPEATS / f"{name}.json").read_bytes())
            return Finished(**saved | {"z": tuple(saved["z"])})
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            return None

    def _check_same(self, settings: dict[str, object]) -> None:
        try:
            saved = dict(json.loads((self.path / _SETTINGS).read_bytes()))
        except (ValueError, TypeError):
            raise InputError(f"{self.path / _SETTINGS} is damaged. Choose another folder.") from None
        for key, value in settings.items():
            if saved.get(key) != value:
                is_short = isinstance(saved.get(key), str | int)
                change = f"{key}: {saved[key]}, not {value}" if is_short else key
                raise InputError(
                    f"{self.path} holds a run with other settings ({change}). Choose another folder."
                )

    def _check_free(self) -> None:
        for name in (REPORT, TABLE_1, HYPERCUBE, QUESTIONS, _REPEATS):
            if (self.path / name).exists():
                raise InputError(f"{self.path / name} is not from a reproduction. Choose another folder.")


def _settings(plan: ReproductionPlan) -> dict[str, object]:
    """Everything that decides a repeat's figures."""
    return {
        "run": plan.scale,
        "method": plan.method,
        "seed": plan.seed,
        "trials": str(plan.trials),
        "hypercube": str(plan.hypercube),
        "isgen": version("isgen"),
        "features": FEATURES_VERSION,
        **{name: learner_named(name).version for name in ALGORITHMS},
        "targets": [list(target) for target in plan.targets()],
    }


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

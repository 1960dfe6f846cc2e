"""Stored generated datasets as a suite."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import product

from isgen.data import Format
from isgen.errors import InputError
from isgen.experiments.naming import setups_named
from isgen.generator import Recipe
from isgen.generator.model.challenges import CHALLENGE_NAMES
from isgen.generator.model.table import Heading
from isgen.generator.quality import judge
from isgen.learners import ALGORITHMS
from isgen.services.datasets.datasets import Datasets
from isgen.services.experiments.evaluator import Evaluator
from isgen.services.experiments.results import Results
from isgen.services.generation.recipes import Recipes
from isgen.services.jobs.kinds import JobKind
from isgen.services.spaces.space_records import measurable_space
from isgen.store import Database, suites
from isgen.store.records import Json
from isgen.suites.command import generate_command
from isgen.suites.writing import PackedSuite, Provenance, pack_suite
from isgen.text import counted

Names = Mapping[int, str]
"""Each member's name in the suite, by its dataset's id. The stored name may differ, if that one was taken."""
_SKIPPED = "The baselines were skipped. `--no-baselines` was given."
_NOT_RUN = dict.fromkeys(suites.BASELINE_COLUMNS) | {"status": "missing"}


@dataclass(frozen=True, kw_only=True)
class SuiteStatus:
    """What someone should know of a suite before they download it."""

    datasets: int = 0
    unsound: int = 0
    incomplete: int = 0
    """How many datasets lack some of their baselines, or all."""
    evaluating: int = 0
    """How many datasets lack baselines that a job is going to run."""
    stopped: tuple[int, ...] = ()
    """The datasets that lack baselines and have no such job."""
    off_the_map: tuple[str, ...] = ()
    """The baselines that are missing since evaluations run only the map's algorithms."""

    @property
    def missing_baselines(self) -> str:
        """How many are missing and why, or nothing if all are there."""
        if not self.incomplete:
            return ""
        sentences = [f"Baselines are missing for {self.incomplete} of {counted(self.datasets, 'dataset')}."]
        if self.evaluating:
            sentences.append(f"The evaluation of {self.evaluating} has yet to end.")
        if self.stopped:
            sentences.append(f"The evaluation of {len(self.stopped)} was cancelled, or ended without them.")
        if self.off_the_map:
            sentences.append(f"Evaluations skip what is off the map: {', '.join(self.off_the_map)}.")
        return " ".join(sentences)


@dataclass(frozen=True)
class Suites:
    database: Database
    datasets: Datasets
    recipes: Recipes
    results: Results
    evaluator: Evaluator

    def manifest(self, names: Names, file_format: Format) -> list[Json]:
        return [self._entry(each, name, self.recipes.get(each), file_format) for each, name in names.items()]

    def status(self, dataset_ids: Sequence[int]) -> SuiteStatus:
        return self._status_and_runs(dataset_ids)[0] if dataset_ids else SuiteStatus()

    def run_baselines(self, dataset_ids: Sequence[int], on_run: Callable[[str], None]) -> None:
        records = [self.datasets.get(dataset_id) for dataset_id in dataset_ids]
        self.evaluator.evaluate_all(
            setups_named(), records, on_run=lambda record, run: on_run(f"{run.algorithm} on {record.name}")
        )

    def pack(
        self, names: Names, provenance: Provenance, file_format: Format, *, baselines: bool = True
    ) -> PackedSuite:
        """With the baselines that are stored. It waits for none, and the README says which are missing."""
        if not names:
            raise InputError("There are no datasets to download.")
        texts = {each: self.recipes.text(each) for each in names}
        manifest = [
            self._entry(each, names[each], Recipe.from_text(texts[each]), file_format) for each in names
        ]
        contents = (
            (self.datasets.table(each), self.datasets.get(each).folding, texts[each]) for each in names
        )
        status, runs = self._status_and_runs(list(names))
        errors = [
            {"dataset": name, "algorithm": algorithm} | runs.get((dataset_id, algorithm), _NOT_RUN)
            for dataset_id, name in names.items()
            for algorithm in ALGORITHMS
            if baselines and runs
        ]
        provenance = provenance._replace(
            missing_baselines=status.missing_baselines if baselines else _SKIPPED,
            table_commands=() if provenance.varied else self._table_commands(names, file_format),
        )
        return PackedSuite(manifest, pack_suite(manifest, contents, errors, provenance, file_format))

    def _status_and_runs(self, dataset_ids: Sequence[int]) -> tuple[SuiteStatus, dict[tuple[int, str], Json]]:
        # In one snapshot, or an evaluation that ended between two reads would look as if it had stopped.
        with self.database.snapshot() as connection:
            runs = suites.baselines(connection, dataset_ids)
            unsound = suites.count_unsound(connection, dataset_ids)
            has_job = suites.being_worked_on(connection, JobKind.EVALUATE, dataset_ids)
        missing = [pair for pair in product(dataset_ids, ALGORITHMS) if pair not in runs]
        on_the_map = self.results.algorithms() if missing else ()
        lacking = {dataset_id for dataset_id, algorithm in missing if algorithm in on_the_map}
        status = SuiteStatus(
            datasets=len(dataset_ids),
            unsound=unsound,
            incomplete=len({dataset_id for dataset_id, _ in missing}),
            evaluating=len(lacking & has_job),
            stopped=tuple(sorted(lacking - has_job)),
            off_the_map=tuple(sorted({algorithm for _, algorithm in missing} - set(on_the_map))),
        )
        return status, runs

    def _table_commands(self, names: Names, file_format: Format) -> list[str]:
        return [
            generate_command(made.request, name + file_format.suffix)
            for dataset_id, name in names.items()
            if (made := self.datasets.get(dataset_id).generation)
        ]

    def _entry(self, dataset_id: int, name: str, recipe: Recipe, file_format: Format) -> Json:
        record = self.datasets.get(dataset_id)
        if (made := record.generation) is None:
            raise InputError(f"{record.name!r} was not generated, so it cannot be part of a suite.")
        request = made.request
        z1, z2 = self.datasets.get(dataset_id, measurable_space(self.database, request.settings.space)).z
        target_z1, target_z2 = made.target or (None, None)
        quality = made.quality or judge(self.datasets.table(dataset_id)).quality
        return {
            "name": name,
            "file": f"datasets/{name}{file_format.suffix}",
            "recipe": f"recipes/{name}.json",
            "space": request.settings.space,
            "target_z1": target_z1,
            "target_z2": target_z2,
            "z1": z1,
            "z2": z2,
            "mse": made.mse,
            "reached": made.reached,
            "rows": record.rows,
            "continuous": record.attributes - record.categorical,
            "categorical": record.categorical,
            "classes": record.classes,
            "seed": request.settings.seed,
            **record.features,
            "folds": f"folds/{name}.csv",
            "class_column": Heading.of(recipe.model, recipe.challenges, recipe.schema).class_name,
            **asdict(quality) | {"warnings": " ".join(quality.warnings)},
            "bayes_error": made.study.bayes_error if made.study else recipe.bayes_error(),
            **{challenge: getattr(request.settings, challenge) for challenge in CHALLENGE_NAMES},
        }

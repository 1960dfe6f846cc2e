"""Stored datasets as a suite."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import product

from isgen._support.console import progress_bar
from isgen._support.text import counted, file_stem
from isgen.data import Format
from isgen.errors import Hinted, InputError
from isgen.evaluation.setups import setups_of
from isgen.generator import GeneratorSettings, Recipe
from isgen.generator.model.challenges import CHALLENGE_NAMES
from isgen.generator.model.table import Heading
from isgen.generator.quality import judge
from isgen.learners import ALGORITHMS
from isgen.services.datasets.datasets import Datasets
from isgen.services.experiments.evaluator import Evaluator
from isgen.services.experiments.results import Results
from isgen.services.experiments.sweeps import SweepPlan, Sweeps
from isgen.services.generation.recipes import Recipes
from isgen.services.jobs.kinds import JobKind
from isgen.services.spaces.space_records import measurable_space
from isgen.space import PAPER_SPACE
from isgen.store import Database, suites
from isgen.store.records import DatasetRecord, Json
from isgen.suites.command import generate_command
from isgen.suites.writing import PackedSuite, Provenance, pack_suite

Names = Mapping[int, str]
"""Each member's name in the suite, by its dataset's id. The stored name may differ, if that one was taken."""
_SKIPPED = Hinted("The baselines were skipped.", "`--no-baselines` was given.")
_OF_A_DUEL = ("favour", "over", "gap", "cause", "explanation")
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
    sweeps: Sweeps

    def names(self, dataset_ids: Sequence[int]) -> dict[int, str]:
        """For datasets that the user chose. Each is a file's name, so no two differ only in their case."""
        names: dict[int, str] = {}
        for dataset_id in dict.fromkeys(dataset_ids):
            stem = file_stem(self.datasets.get(dataset_id).name)
            is_taken = stem.casefold() in map(str.casefold, names.values())
            names[dataset_id] = f"{stem}-{dataset_id}" if is_taken else stem
        return names

    def algorithms(self, dataset_ids: Sequence[int], chosen: Sequence[str] = ALGORITHMS) -> list[str]:
        """The chosen baselines, and those of any duel among the datasets."""
        with self.database.read() as connection:
            return list(dict.fromkeys((*chosen, *suites.duelling_algorithms(connection, dataset_ids))))

    def manifest(self, names: Names, file_format: Format) -> list[Json]:
        return [self._entry(each, name, self.recipes.get(each), file_format) for each, name in names.items()]

    def status(self, dataset_ids: Sequence[int], chosen: Sequence[str] = ALGORITHMS) -> SuiteStatus:
        if not dataset_ids:
            return SuiteStatus()
        return self._status_and_runs(dataset_ids, self.algorithms(dataset_ids, chosen))[0]

    def run_baselines(self, dataset_ids: Sequence[int], chosen: Sequence[str] = ALGORITHMS) -> None:
        """Make the missing runs here. An algorithm that cannot run keeps those that it has."""
        missing = self._missing(dataset_ids, chosen)
        with progress_bar(sum(map(len, missing.values())), "Baselines") as advance:
            for dataset_id, names in missing.items():
                setups = setups_of([self.sweeps.algorithms.runnable(name) for name in names])
                self.evaluator.evaluate(dataset_id, setups, on_run=advance)

    def queue_baselines(self, dataset_ids: Sequence[int], chosen: Sequence[str]) -> int:
        """Have the workers make the missing runs, and give the sweep's id."""
        if not (missing := self._missing(dataset_ids, chosen)):
            raise InputError("The missing baselines are of algorithms that isgen cannot run here.")
        names = list(dict.fromkeys(name for each in missing.values() for name in each))
        return self.sweeps.submit(names, [self.datasets.get(each).name for each in missing], SweepPlan())

    def pack(
        self,
        names: Names,
        provenance: Provenance,
        file_format: Format,
        chosen: Sequence[str] | None = ALGORITHMS,
    ) -> PackedSuite:
        """With the stored runs of the ``chosen`` baselines, if any. The README says which are missing."""
        if not names:
            raise InputError("There are no datasets to download.")
        records = [self.datasets.get(each) for each in names]
        texts = {each.id: self.recipes.text(each.id) for each in records if each.generation}
        recipes = {each: Recipe.from_text(text) for each, text in texts.items()}
        manifest = [self._entry(each, names[each], recipes.get(each), file_format) for each in names]
        contents = ((self.datasets.table(each.id), each.folding, texts.get(each.id)) for each in records)
        algorithms = self.algorithms(list(names), chosen or ())
        status, runs = self._status_and_runs(list(names), algorithms)
        errors = [
            {"dataset": name, "algorithm": algorithm} | runs.get((dataset_id, algorithm), _NOT_RUN)
            for dataset_id, name in names.items()
            for algorithm in algorithms
            if chosen is not None and runs
        ]
        is_batch = not provenance.varied and provenance.about is None
        has_lookalike = any(recipe.schema for recipe in recipes.values())
        provenance = provenance._replace(
            missing_baselines=_SKIPPED if chosen is None else status.missing_baselines,
            table_commands=self._table_commands(names, file_format) if is_batch else (),
            original=provenance.original or ("a real table" if has_lookalike else None),
        )
        return PackedSuite(manifest, pack_suite(manifest, contents, errors, provenance, file_format))

    def _missing(self, dataset_ids: Sequence[int], chosen: Sequence[str]) -> dict[int, list[str]]:
        """By dataset, the baselines that lack a run and can make it."""
        known, algorithms = self.sweeps.algorithms, self.algorithms(dataset_ids, chosen)
        runnable = [name for name in algorithms if name in known.names() and known.can_run(name)]
        runs = self._status_and_runs(dataset_ids, algorithms)[1]
        missing = {each: [name for name in runnable if (each, name) not in runs] for each in dataset_ids}
        return {each: names for each, names in missing.items() if names}

    def _status_and_runs(
        self, dataset_ids: Sequence[int], algorithms: Sequence[str]
    ) -> tuple[SuiteStatus, dict[tuple[int, str], Json]]:
        # In one snapshot, or an evaluation that ended between two reads would look as if it had stopped.
        with self.database.snapshot() as connection:
            runs = suites.baselines(connection, dataset_ids, algorithms)
            unsound = suites.count_unsound(connection, dataset_ids)
            has_job = suites.being_worked_on(connection, JobKind.EVALUATE, dataset_ids)
        missing = [pair for pair in product(dataset_ids, algorithms) if pair not in runs]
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

    def _real_entry(self, record: DatasetRecord, name: str, file_format: Format) -> Json:
        table = self.datasets.table(record.id)
        quality = judge(table).quality
        return {
            "name": name,
            "file": f"datasets/{name}{file_format.suffix}",
            "folds": f"folds/{name}.csv",
            "rows": record.rows,
            "continuous": record.attributes - record.categorical,
            "categorical": record.categorical,
            "classes": record.classes,
            "recipe": None,
            "space": PAPER_SPACE.name,
            "z1": record.z[0],
            "z2": record.z[1],
            **record.features,
            "class_column": table.class_name,
            **asdict(quality) | {"warnings": " ".join(quality.warnings)},
            "credit": record.credit and " ".join(record.credit.split()),
            "url": record.url,
        }

    def _entry(self, dataset_id: int, name: str, recipe: Recipe | None, file_format: Format) -> Json:
        record = self.datasets.get(dataset_id)
        if (made := record.generation) is None or recipe is None:
            return self._real_entry(record, name, file_format)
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
            "bayes_error": made.study.bayes_error if made.study else recipe.credible_bayes_error(),
            **{challenge: _challenge(challenge, request.settings, recipe) for challenge in CHALLENGE_NAMES},
            **({key: getattr(made.duel, key) for key in _OF_A_DUEL} if made.duel else {}),
        }


def _challenge(name: str, settings: GeneratorSettings, recipe: Recipe) -> float | None:
    """As it was asked for. A duel may have added one of its own."""
    asked: float | None = getattr(settings, name)
    return (getattr(recipe.challenges, name) or None) if asked is None and recipe.duel else asked

"""Stored generated datasets as a suite."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass

from isgen.data import Format
from isgen.errors import InputError
from isgen.experiments.metrics import METRICS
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
from isgen.services.spaces.space_records import measurable_space
from isgen.store import Database
from isgen.store.records import Json
from isgen.suites.writing import PackedSuite, Provenance, pack_suite

Names = Mapping[int, str]
"""Each member's name in the suite, by its dataset's id. The stored name may differ, if that one was taken."""


@dataclass(frozen=True)
class Suites:
    database: Database
    datasets: Datasets
    recipes: Recipes
    results: Results
    evaluator: Evaluator

    def manifest(self, names: Names, file_format: Format) -> list[Json]:
        return [self._entry(each, name, self.recipes.get(each), file_format) for each, name in names.items()]

    def run_baselines(self, dataset_ids: Sequence[int], on_run: Callable[[str], None]) -> None:
        records = [self.datasets.get(dataset_id) for dataset_id in dataset_ids]
        self.evaluator.evaluate_all(
            setups_named(), records, on_run=lambda record, run: on_run(f"{run.algorithm} on {record.name}")
        )

    def pack(
        self, names: Names, provenance: Provenance, file_format: Format, *, baselines: bool = True
    ) -> PackedSuite:
        """With the baselines that are stored. It waits for none."""
        if not names:
            raise InputError("There are no datasets to download.")
        texts = {each: self.recipes.text(each) for each in names}
        manifest = [
            self._entry(each, names[each], Recipe.from_text(texts[each]), file_format) for each in names
        ]
        contents = ((self.datasets.table(each), texts[each]) for each in names)
        errors = self._baselines(names) if baselines else []
        return PackedSuite(manifest, pack_suite(manifest, contents, errors, provenance, file_format))

    def _baselines(self, names: Names) -> list[Json]:
        rows = [
            {"dataset": name, "algorithm": run.algorithm}
            | {metric: run.error(metric) for metric in METRICS}
            | {"status": run.status}
            for dataset_id, name in names.items()
            for run in self.results.of_dataset(dataset_id).results
            if run.algorithm in ALGORITHMS
        ]
        return rows if any(row["status"] != "missing" for row in rows) else []

    def _entry(self, dataset_id: int, name: str, recipe: Recipe, file_format: Format) -> Json:
        record = self.datasets.get(dataset_id)
        if (made := record.generation) is None:
            raise InputError(f"{record.name!r} was not generated, so it cannot be part of a suite.")
        request = made.request
        z1, z2 = self.datasets.get(dataset_id, measurable_space(self.database, request.space)).z
        target_z1, target_z2 = made.target or (None, None)
        quality = made.quality or judge(self.datasets.table(dataset_id)).quality
        return {
            "name": name,
            "file": f"datasets/{name}{file_format.suffix}",
            "recipe": f"recipes/{name}.json",
            "space": request.space,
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
            "seed": request.seed,
            **record.features,
            "folds": f"folds/{name}.csv",
            "class_column": Heading.of(recipe.model, recipe.challenges, recipe.schema).class_name,
            **asdict(quality) | {"warnings": " ".join(quality.warnings)},
            "bayes_error": made.study.bayes_error if made.study else recipe.bayes_error(),
            **{challenge: getattr(request, challenge) for challenge in CHALLENGE_NAMES},
        }

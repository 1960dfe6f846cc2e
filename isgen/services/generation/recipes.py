"""The models of the stored generated datasets."""

from collections.abc import Callable
from dataclasses import dataclass

from isgen._support.arrays import Floats
from isgen.data import Dataset
from isgen.errors import InputError
from isgen.features.registry import PAPER_FEATURES, SPACE_FEATURES
from isgen.generator import Recipe
from isgen.services.datasets.datasets import Datasets
from isgen.space import PAPER_SPACE, Space
from isgen.store import Database
from isgen.store.datasets import recipes
from isgen.store.records import ModelStudy


def fresh_to_store(recipe: Recipe, poll: Callable[[], None], space: Space = PAPER_SPACE) -> Floats:
    """The features of fresh samples, with the landmarkers only if a space needs them: they take longer."""
    needs_all = recipe.space.features.has_landmarkers or space.features.has_landmarkers
    return recipe.fresh_features(poll, SPACE_FEATURES if needs_all else PAPER_FEATURES)


@dataclass(frozen=True)
class Recipes:
    """The service that gives a stored generated dataset's recipe, and fresh samples from it."""

    database: Database
    datasets: Datasets

    def text(self, dataset_id: int) -> str:
        with self.database.read() as connection:
            text = recipes.text(connection, dataset_id)
        if text is None:
            raise InputError(
                f"{self.datasets.get(dataset_id).name!r} was not generated, so it has no recipe."
            )
        return text

    def get(self, dataset_id: int) -> Recipe:
        return Recipe.from_text(self.text(dataset_id))

    def explanation(self, dataset_id: int) -> list[str]:
        """It takes seconds for a huge model."""
        return self.get(dataset_id).explanation()

    def sample(self, dataset_id: int, rows: int | None = None, seed: int | None = None) -> Dataset:
        return self.get(dataset_id).sample(rows=rows, seed=seed)

    def study(
        self, dataset_id: int, space: Space | None = None, *, poll: Callable[[], None] = lambda: None
    ) -> ModelStudy:
        """The stored study, which is made first if need be. ``poll`` may raise to stop that."""
        generation = self.datasets.get(dataset_id, space).generation
        if generation and generation.study and generation.study.fresh:
            return generation.study
        recipe, space = self.get(dataset_id), space or self.datasets.space
        bayes_error, fresh = recipe.credible_bayes_error(), fresh_to_store(recipe, poll, space)
        with self.database.write() as connection:
            recipes.put_study(connection, dataset_id, bayes_error, fresh)
        z = self.datasets.get(dataset_id, space).z
        return ModelStudy.around(z, space.project(space.features.pick(fresh)), bayes_error)

    def bayes_error(self, dataset_id: int) -> float | None:
        """Without waiting for the fresh samples of a study."""
        generation = self.datasets.get(dataset_id).generation
        if generation and generation.study:
            return generation.study.bayes_error
        return self.get(dataset_id).credible_bayes_error()

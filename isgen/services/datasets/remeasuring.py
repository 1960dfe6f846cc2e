"""Measuring stored datasets again, after a feature's definition has changed or new ones have come."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from isgen._support.text import counted, listed
from isgen.data.corpus import catalogue
from isgen.errors import InputError, IsgenError, NotFoundError
from isgen.features import FEATURES_VERSION
from isgen.generator.search import Objective
from isgen.services.datasets.datasets import Datasets
from isgen.services.generation.recipes import Recipes, fresh_to_store
from isgen.services.jobs.attempt import Attempt
from isgen.services.jobs.kinds import JobKind, Payload, Priority
from isgen.services.jobs.queue import Jobs
from isgen.space import PAPER_SPACE, Space, measure_dataset
from isgen.space.measurement import landmarkers_of
from isgen.store import Database, StorageError
from isgen.store.datasets import outdated, recipes
from isgen.store.jobs.claims import Keep
from isgen.store.records import Generation

logger = logging.getLogger(__name__)


class RemeasurePayload(Payload):
    features_version: int


@dataclass(frozen=True)
class Remeasuring:
    database: Database
    queue: Jobs

    def start(self) -> None:
        """If any dataset is outdated, say so, and queue the job unless it is there already."""
        if warning := outdated_warning(self.database):
            logger.warning("%s No result is lost. Workers run in `isgen serve` and `isgen worker`.", warning)
            payload = RemeasurePayload(features_version=FEATURES_VERSION).to_json()
            with suppress(InputError):  # A full queue must not keep the database from opening.
                self.queue.submit(JobKind.REMEASURE, payload, priority=Priority.LOW, unless_active=payload)


def outdated_warning(database: Database) -> str | None:
    if not (count := len(waiting := _outdated(database))):
        return None
    if all(each.lacks_only_landmarkers for each in waiting):
        return (
            f"A worker has yet to measure the landmarkers of {counted(count, 'dataset')}. Until then, "
            "the map of winners leaves those out."
        )
    return (
        f"The features' definitions have changed, and a worker has yet to measure "
        f"{counted(count, 'dataset')} again. Until then, positions, footprints and recommendations mix old "
        "values with new ones."
    )


def run_job(attempt: Attempt) -> Keep:
    """Each dataset is stored as it is done, so another attempt goes on with the rest."""
    if RemeasurePayload.from_json(attempt.claim.payload).features_version != FEATURES_VERSION:
        raise IsgenError(
            "This worker's isgen defines the features otherwise than the one that queued the job."
        )
    waiting, failures = _outdated(attempt.database), {}
    datasets = Datasets(attempt.database, PAPER_SPACE)
    for done, dataset in enumerate(waiting):
        report = partial(attempt.report, {"done": done, "total": len(waiting)})
        report()
        try:
            with suppress(NotFoundError):
                if dataset.lacks_only_landmarkers:
                    _add_landmarkers(datasets, dataset.id)
                else:
                    _measure_again(datasets, dataset.id, report)
        except StorageError:
            raise
        except IsgenError as error:
            failures[dataset.name] = str(error)
    if failures:
        raise IsgenError(f"Cannot measure {listed(list(failures))} again. {next(iter(failures.values()))}")
    attempt.progress = {"done": len(waiting), "total": len(waiting)}
    return lambda connection: None


def _outdated(database: Database) -> list[outdated.OutdatedDataset]:
    """Without the corpus's tables that are not installed. A release ships their figures."""
    with database.read() as connection:
        found = outdated.find(connection, FEATURES_VERSION)
    installed = {entry.name for entry in catalogue() if entry.available} if found else set()
    return [each for each in found if each.origin != "corpus" or each.name in installed]


def _add_landmarkers(datasets: Datasets, dataset_id: int) -> None:
    landmarkers = landmarkers_of(datasets.table(dataset_id))
    with datasets.database.write() as connection:
        outdated.put_features(connection, dataset_id, landmarkers, FEATURES_VERSION)


def _measure_again(datasets: Datasets, dataset_id: int, poll: Callable[[], None]) -> None:
    """All that derives from a dataset's features changes with them, in one transaction."""
    measurement = measure_dataset(
        datasets.table(dataset_id), on_progress=lambda _share: poll(), landmarkers=True
    )
    mse = study = None
    if made := datasets.get(dataset_id).generation:
        recipe = Recipes(datasets.database, datasets).get(dataset_id)
        mse = _mse(made, recipe.space, measurement.values)
        study = made.study and (made.study.bayes_error, fresh_to_store(recipe, poll))
    with datasets.database.write() as connection:
        outdated.put_features(
            connection, dataset_id, measurement.features | measurement.landmarkers, FEATURES_VERSION
        )
        outdated.put_mse(connection, dataset_id, mse)
        if study:
            recipes.put_study(connection, dataset_id, *study)


def _mse(made: Generation, space: Space, values: Mapping[str, float]) -> float | None:
    if made.mse is None or space.name != made.request.settings.space:  # An old recipe's space may be gone.
        return made.mse
    at_spot = made.target if not made.request.features else None
    objective = Objective.at(at_spot, space) if at_spot else Objective.of(made.request, space)
    return objective.mse(objective.space.features.vector(values))

"""The spaces that the map can show, and the tables that go in and out of them."""

from __future__ import annotations

import builtins
import re
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from isgen._support.text import chosen, listed
from isgen.data.reader.limits import ON_DISK, FileLimits
from isgen.errors import InputError, NotFoundError, without_hint
from isgen.evaluation.metrics import LACKED_BY, Metric
from isgen.features.registry import PAPER_FEATURES, FeatureSet
from isgen.services.datasets.datasets import Datasets
from isgen.services.experiments.results import Results
from isgen.services.spaces import published
from isgen.services.spaces.space_records import (
    PAPER_RECORD,
    SpaceRecord,
    measurable_space,
    no_such_space,
    space_record,
    winners_record,
)
from isgen.space import Space
from isgen.space.fitting import USUAL_FIT, FitOptions
from isgen.space.metadata import UNSTATED, Export, Metadata, StatedScale, read_metadata
from isgen.space.winners import WINNERS
from isgen.store import Database, space_rows
from isgen.store.datasets import dataset_queries

PUBLISHED = "published"
MAX_NAME_LENGTH = 60


class Selection(NamedTuple):
    """Which of the stored datasets count in a figure. The map draws the others all the same."""

    generated: bool = False
    """They may have been made to favour somebody."""
    flawed: bool = False
    names: tuple[str, ...] = ()
    """Only these count, whether or not they are generated or flawed."""
    min_rows: int = 0

    @property
    def words(self) -> str:
        kinds = [kind for kind in ("generated", "flawed") if not getattr(self, kind)]
        which = (
            "chosen by name" if self.names else f"ours without {' or '.join(kinds)} ones" if kinds else "ours"
        )
        return which + f", of at least {self.min_rows} rows" * bool(self.min_rows)


USUAL_DATASETS = Selection()


@dataclass(frozen=True)
class Spaces:
    database: Database
    datasets: Datasets
    results: Results

    def version(self) -> str:
        """Changes when a space or the published layer comes or goes."""
        with self.database.read() as connection:
            return space_rows.version(connection)

    def list(self) -> builtins.list[SpaceRecord]:
        with self.database.read() as connection:
            stored = space_rows.definitions(connection)
        built_in = [each for each in (PAPER_RECORD, winners_record()) if each.name not in stored]
        return [*built_in, *(SpaceRecord.from_json(name, stored[name]) for name in sorted(stored))]

    def known(self, name: object) -> str:
        """The name as it is stored, from one in any letter case."""
        return chosen(name, [each.name for each in self.list()], "space")

    def get(self, name: str) -> SpaceRecord:
        return space_record(self.database, name)

    def measurable(self, name: str) -> Space:
        return measurable_space(self.database, name)

    def fit_file(
        self,
        content: bytes,
        name: str,
        stated: StatedScale = UNSTATED,
        limits: FileLimits = ON_DISK,
        options: FitOptions = USUAL_FIT,
        *,
        hints: bool = True,
    ) -> SpaceRecord:
        """Fit a space to a metadata.csv, and keep both. A name that is taken gets a number.

        Without ``hints``, its notes name no flags of the shell.
        """
        table = read_metadata(content, stated, limits)
        if not hints:
            table = replace(table, notes=tuple(map(without_hint, table.notes)))
        return self._fit(table, name, options, content, stated)

    def fit_database(
        self,
        name: str = "database",
        *,
        selection: Selection = USUAL_DATASETS,
        metric: Metric = "error",
        features: FeatureSet = PAPER_FEATURES,
        options: FitOptions = USUAL_FIT,
    ) -> SpaceRecord:
        table = self.own_table(selection, metric=metric, features=features)
        return self._fit(table.without_rare_algorithms(), name, options)

    def identity(self, name: str) -> str:
        """Tells this space, or the published layer, from an earlier or a later one of the same name."""
        if name == PAPER_RECORD.name:
            return name
        with self.database.read() as connection:
            identity = space_rows.identity(connection, name)
        if identity is None and name != WINNERS:
            raise no_such_space(name)
        return identity or name

    def remove(self, name: str, identity: str | None = None) -> None:
        """Remove a fitted space, or the published layer. Datasets that were generated in a space stay.

        With an ``identity``, another one that has since taken the name is left alone.
        """
        if name == PAPER_RECORD.name:
            raise InputError("The paper's space is built in, and cannot be removed.")
        with self.database.write() as connection:
            space_rows.lock(connection)
            present = space_rows.identity(connection, name)
            if present is None and name == WINNERS:
                raise InputError("The map of winners is built in, and cannot be removed.")
            if present is None and identity is None:
                raise no_such_space(name)
            if present is None:
                raise NotFoundError(f"{name!r} has already been removed.")
            if identity not in (None, present):
                raise NotFoundError(
                    f"{name!r} has already been removed, and a newer one has its name. That one was kept."
                )
            space_rows.remove(connection, name)

    def export(
        self,
        *,
        selection: Selection = USUAL_DATASETS,
        metric: Metric = "error",
        keep_failed: bool = False,
        features: FeatureSet = PAPER_FEATURES,
    ) -> Export:
        table = self.own_table(selection, metric=metric, features=features)
        table = table.without_rare_algorithms()
        return (table if keep_failed else table.without_stalled_algorithms()).export(keep_failed=keep_failed)

    def own_table(
        self,
        selection: Selection = USUAL_DATASETS,
        *,
        metric: Metric = "error",
        features: FeatureSet = PAPER_FEATURES,
        algorithms: tuple[str, ...] = (),
    ) -> Metadata:
        """The selected datasets that have these features, and at least one finished run."""
        points, results = self.datasets.points(), self.results.table(metric, algorithms)
        with self.database.read() as connection:
            sources = space_rows.sources(connection)
            unwanted = [] if selection.generated else dataset_queries.generated_ids(connection)
            unwanted += [] if selection.flawed else dataset_queries.flawed_ids(connection)
        evaluated = results.dataset_ids[(results.failed | np.isfinite(results.errors)).any(axis=1)]
        named = [self.datasets.named(name).id for name in selection.names]
        wanted = np.isin(points.ids, named) if named else ~np.isin(points.ids, unwanted)
        wanted &= np.isin(points.ids, evaluated) & (points.rows >= selection.min_rows)
        values = features.pick(points.profiles)
        kept = np.flatnonzero(wanted & np.isfinite(values).all(axis=1))
        ids, names = points.ids[kept], tuple(points.names[index] for index in kept)
        rows = np.searchsorted(results.dataset_ids, ids)
        return Metadata(
            names=names,
            ids=ids,
            sources=tuple(map(sources.get, ids.tolist(), names)),
            feature_names=features.keys,
            features=values[kept],
            profiles=points.profiles[kept],
            algorithms=results.algorithms,
            errors=results.errors[rows],
            failed=results.failed[rows],
            baselines=results.baselines[rows],
            sizes=results.sizes[rows],
            notes=(
                *(f"Left out {name}, which {LACKED_BY[metric]}." for name in results.unscored),
                *self.results.notes_on_other_folds(results.algorithms),
            ),
            population=selection.words,
            metric=metric,
            in_corpus=np.array([points.origins[index] == "corpus" for index in kept], dtype=bool),
            unavailable=self.results.unavailable(results.algorithms),
            added=tuple(self.results.added_algorithms()),
            external=self.results.external_algorithms(),
        )

    def file_table(self, name: str) -> Metadata:
        """The file that a space was fitted to."""
        with self.database.read() as connection:
            content = space_rows.content(connection, name)
        if content is None:
            raise InputError(f"The space {name!r} was not fitted to a file.")
        return read_metadata(content, self.get(name).stated)

    def has_published(self) -> bool:
        return self._published_content() is not None

    def published_table(self) -> Metadata:
        content = self._published_content()
        if content is None:
            raise InputError("The published table is not here yet.", "Run `isgen space import --published`.")
        return replace(read_metadata(content), population=PUBLISHED)

    def import_published(self, content: bytes | None = None) -> int:
        """Add the authors' table as a layer, downloading it if need be, and count its datasets."""
        if content is None:
            content = self._published_content() or published.download()
        content = published.verified(content)
        table = read_metadata(content)
        with self.database.write() as connection:
            space_rows.add_layer(connection, PUBLISHED, content)
        return len(table.names)

    def _published_content(self) -> bytes | None:
        with self.database.read() as connection:
            return space_rows.layer_content(connection, PUBLISHED)

    def _fit(
        self,
        table: Metadata,
        name: str,
        options: FitOptions,
        content: bytes | None = None,
        stated: StatedScale = UNSTATED,
    ) -> SpaceRecord:
        from isgen.space.fitting import (
            fit_space,  # It loads much of scipy, which most commands do without.
        )

        name = re.sub(r"[^\w.-]+", "-", name)[:MAX_NAME_LENGTH].strip("-.") or "space"
        projection, fit = fit_space(table, name, options)
        constant = [f"Left {listed(fit.constant)} out of the fit as constant."] if fit.constant else []
        record = SpaceRecord(
            projection=projection,
            origin="database" if content is None else "file",
            feature_names=table.feature_names,
            instances=len(table.names),
            fit=fit,
            notes=(*table.notes, *constant),
            stated=stated,
        )
        with self.database.write() as connection:
            name = space_rows.add(connection, name, record.to_json(), content, {PAPER_RECORD.name, PUBLISHED})
        return self.get(name)

"""Rebuild the map of winners from the shipped runs: ``python -m tools.fit_winners``."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.linalg import orthogonal_procrustes
from sklearn.linear_model import LogisticRegression

from isgen._support.arrays import Bools, Floats
from isgen.features.registry import LANDMARKER_FEATURES
from isgen.learners.families import FAMILY_OF, FAMILY_TITLES
from isgen.services import open_services
from isgen.settings import Settings
from isgen.space import Space, footprints
from isgen.space.fitting import FitOptions, axes_of_differences, fit_space
from isgen.space.metadata import Metadata
from isgen.space.ranks import Differences, rooted
from isgen.space.regions import Regions
from isgen.space.sources import shared_weights
from isgen.space.winners import WINNERS, WINNERS_FILE, ShippedSpace

LEAST_SOURCES = 3
"""A family has a region only if so many sources lie in it."""


def corpus_table(algorithms: tuple[str, ...] = ()) -> Metadata:
    """By default with the map's algorithms."""
    with TemporaryDirectory() as home, open_services(Settings(home=Path(home))) as services:
        return services.spaces.own_table(features=LANDMARKER_FEATURES, algorithms=algorithms)


def fit_winners(table: Metadata) -> ShippedSpace:
    space, fit = fit_space(table, WINNERS, FitOptions(differences=True), axes_of_families)
    assert isinstance(space, Space)
    regions = _regions(table, space.project(table.features))
    return ShippedSpace(replace(space, regions=regions), fit, len(table.names))


def axes_of_families(table: Metadata, features: Floats, _leads: Floats, dimensions: int) -> Floats:
    """Fitted to how far each family's best trails the winner, so that a large family has no more say."""
    best = np.column_stack([np.fmin.reduce(table.errors[:, members], axis=1) for members in _members(table)])
    roots = rooted(np.where(np.isnan(best), np.nanmax(best, axis=1, keepdims=True), best))
    trails = np.arcsinh((roots - roots.min(axis=1, keepdims=True)) / Differences.of(table.errors).unit)
    z = axes_of_differences(table, features, trails - trails.mean(axis=1, keepdims=True), dimensions)
    trail = dict(zip(FAMILY_TITLES, trails.T, strict=True))
    # What ``AXIS_WORDS`` say.
    meanings = np.c_[trail["linear"] - trail["trees"], trail["bayes"] - trail["neighbours"]]
    z[:, :2] = z[:, :2] @ orthogonal_procrustes(z[:, :2], meanings / meanings.std(axis=0))[0]
    return z


def _members(table: Metadata) -> list[Bools]:
    return [np.array([FAMILY_OF[name] == family for name in table.algorithms]) for family in FAMILY_TITLES]


def _regions(table: Metadata, z: Floats) -> Regions:
    """A logistic regression of the winning family. Families that tie share a dataset's weight."""
    best, weights = footprints.best(table.errors), shared_weights(table.source_ids)
    names = np.array(list(FAMILY_TITLES))
    wins = np.column_stack([best[:, members].any(axis=1) for members in _members(table)])
    rows, winners = np.nonzero(wins)
    model = LogisticRegression().fit(z[rows], winners, weights[rows] / wins.sum(axis=1)[rows])
    owned = np.bincount(model.predict(z), weights, len(names))[model.classes_] >= LEAST_SOURCES
    return Regions(tuple(names[model.classes_[owned]].tolist()), np.c_[model.coef_, model.intercept_][owned])


def main() -> None:
    space, fit, instances = fit_winners(corpus_table())
    assert space.regions is not None
    shipped = {
        **{key: getattr(space, key).tolist() for key in ("mean", "deviation", "matrix")},
        "regions": dict(zip(space.regions.families, space.regions.planes.tolist(), strict=True)),
        "fit": asdict(fit),
        "instances": instances,
    }
    lines = ",\n".join(f'"{key}": {json.dumps(value)}' for key, value in shipped.items())
    WINNERS_FILE.write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    main()

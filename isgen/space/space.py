"""A map from features to a point."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import median
from typing import Self

import numpy as np

from isgen._support.arrays import Floats, Point
from isgen.features.registry import PAPER_FEATURES, FeatureSet
from isgen.space.regions import Regions


@dataclass(frozen=True, eq=False)
class Space:
    """A projection from features, by default the paper's ten, to a point of the plane.

    It transforms and standardises the features, and multiplies them by ``matrix``. Nothing is clipped, so an
    unusual dataset lies outside the rest.

    Examples
    --------
    >>> from isgen.data.corpus import load_table
    >>> from isgen.space import PAPER_SPACE, measure_dataset
    >>> measurement = measure_dataset(load_table("iris"))
    >>> PAPER_SPACE.position(measurement.vector) == measurement.z
    True
    """

    name: str
    mean: Floats
    deviation: Floats
    matrix: Floats
    """Features by two."""
    features: FeatureSet = PAPER_FEATURES
    regions: Regions | None = None

    def standardise(self, features: Floats) -> Floats:
        return (self.features.transform(features) - self.mean) / self.deviation

    def project(self, features: Floats) -> Floats:
        """The position of one feature vector, or of each row of a matrix."""
        return self.standardise(features) @ self.matrix

    def project_transformed(self, transformed: Floats) -> Floats:
        """As ``project``, for features that are already transformed."""
        return (transformed - self.mean) / self.deviation @ self.matrix

    def position(self, features: Floats) -> Point:
        z1, z2 = self.project(features).tolist()
        return z1, z2

    def locate(self, values: Mapping[str, float]) -> Point:
        """The position of features by key. It is NaN if one that this space needs is not among them."""
        return self.position(self.features.vector(values))


# Muñoz and Smith-Miles (2017), Eq. 2, with the means and sample deviations of their 235 datasets.
_MEAN, _DEVIATION, *_AXES = np.array(
    [
        [0.318709, 0.075208, 0.070, 0.180],  # h_x
        [0.377354, 0.134103, 0.094, 0.618],  # h_c
        [0.341015, 0.208372, -0.277, -0.052],  # mi
        [0.461437, 0.144288, 0.114, 0.192],  # dn_er
        [1.253788, 0.531917, 0.045, -0.100],  # sd_v
        [0.483934, 0.278160, -0.128, 0.151],  # f3
        [0.562809, 2.640603, -0.045, 0.077],  # f4
        [0.355517, 0.155616, 0.184, 0.017],  # l2
        [0.419667, 0.195516, 0.449, 0.223],  # n1
        [0.172586, 0.122250, 0.132, -0.112],  # n4
    ]
).T
PAPER_SPACE = Space("paper", _MEAN, _DEVIATION, np.column_stack(_AXES))


POWER_LIMIT = 5.0


@dataclass(frozen=True, eq=False)
class PowerScaling:
    """A Yeo-Johnson transform between two standardisations. The first makes the units irrelevant."""

    centre: Floats
    scale: Floats
    powers: Floats
    mean: Floats
    deviation: Floats

    @classmethod
    def of(cls, columns: Floats) -> Self:
        """Fit the scaling to columns, none of which may be constant. NaN is passed over."""
        from scipy.stats import yeojohnson_normmax

        centre, scale = np.nanmedian(columns, axis=0), np.nanstd(columns, axis=0)
        scaled = (columns - centre) / scale
        likeliest = [yeojohnson_normmax(column[~np.isnan(column)]) for column in scaled.T]
        powers = np.clip(likeliest, -POWER_LIMIT, POWER_LIMIT)
        raised = _yeo_johnson(scaled, powers)
        return cls(centre, scale, powers, np.nanmean(raised, axis=0), np.nanstd(raised, axis=0, ddof=1))

    def __call__(self, values: Floats) -> Floats:
        return (_yeo_johnson((values - self.centre) / self.scale, self.powers) - self.mean) / self.deviation


def _yeo_johnson(values: Floats, powers: Floats) -> Floats:
    from scipy.special import boxcox1p

    return np.asarray(np.sign(values) * boxcox1p(np.abs(values), np.where(values < 0, 2 - powers, powers)))


@dataclass(frozen=True, eq=False)
class ForeignSpace:
    """A space of features that isgen cannot measure, so it can be viewed but not generated in."""

    name: str
    standardise: PowerScaling
    matrix: Floats

    def project(self, features: Floats) -> Floats:
        return self.standardise(features) @ self.matrix


Projection = Space | ForeignSpace


@dataclass(frozen=True)
class KeptFeature:
    name: str
    held_out_r2: float
    """The mean over the algorithms, with this feature and those kept before it."""
    reason: str


@dataclass(frozen=True)
class Fit:
    loss: float
    """The sum of squared residuals over all standardised features and errors."""
    r2: dict[str, float]
    constant: tuple[str, ...]
    """The columns that were left out."""
    differences: bool = False
    """Whether it was fitted to the differences between the algorithms, and not to their errors."""
    kept: tuple[KeptFeature, ...] = ()
    """In the order of their choice. Empty if all features were used."""
    depth: tuple[float, ...] = ()
    """Each standardised feature's weight in z3. Empty for a plane."""
    boundary: tuple[Point, ...] = ()

    @property
    def median_r2(self) -> float:
        return median(self.r2.values())

"""Errors as differences between the algorithms, without how hard each dataset is for them all."""

from typing import NamedTuple, Self

import numpy as np

from isgen.arrays import Floats


def rooted(errors: Floats) -> Floats:
    """On this scale, chance moves a small error about as far as a large one."""
    return np.asarray(np.sign(errors) * np.sqrt(np.abs(errors)))


def unrooted(roots: Floats) -> Floats:
    return roots * np.abs(roots)


class Differences(NamedTuple):
    level: Floats
    """Each dataset's median rooted error, or its lowest."""
    leads: Floats
    """Each algorithm's distance from that. A large one is damped, lest a breakdown outweigh all else."""
    unit: float
    """The distance at which the damping sets in."""

    @classmethod
    def of(cls, errors: Floats, *, from_best: bool = False) -> Self:
        """Each row needs a result. A NaN stays one."""
        roots = rooted(errors)
        level = np.nanmin(roots, axis=1) if from_best else np.nanmedian(roots, axis=1)
        distances = roots - level[:, None]
        apart = np.abs(distances[np.abs(distances) > 0])
        unit = float(np.median(apart)) if len(apart) else 1.0
        return cls(level, np.arcsinh(distances / unit), unit)

    def roots(self, level: Floats, leads: Floats) -> Floats:
        """The rooted errors that other levels and leads stand for, held within the range of its own."""
        leads = leads.clip(np.nanmin(self.leads) - 1, np.nanmax(self.leads) + 1)
        return np.asarray(level[:, None] + self.unit * np.sinh(leads))

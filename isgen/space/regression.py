"""Weighted ridge regression of many columns at once, in full or through a few axes."""

from typing import NamedTuple, Self

import numpy as np

from isgen.arrays import Floats, Ints


class Moments(NamedTuple):
    """Weighted sums of products, from which any regression among these columns follows."""

    inputs: Floats
    """Inputs by inputs."""
    crossed: Floats
    """Inputs by targets."""

    @classmethod
    def of(cls, inputs: Floats, targets: Floats, weights: Floats) -> Self:
        weighted = inputs.T * weights
        return cls(weighted @ inputs, weighted @ targets)

    def among(self, chosen: Ints) -> Self:
        """Of some inputs only. The moments may be a stack, as of several folds."""
        return type(self)(self.inputs[..., chosen[:, None], chosen], self.crossed[..., chosen, :])

    def explained(self, slopes: Floats) -> Floats:
        """By how much these slopes lower each target's sum of squares."""
        return np.asarray((slopes * (2 * self.crossed - self.inputs @ slopes)).sum(axis=-2))

    def slopes(self, penalty: float | Floats) -> Floats:
        penalised = self.inputs + penalty * np.eye(self.inputs.shape[-1])
        return np.asarray(np.linalg.solve(penalised, self.crossed), dtype=np.float64)

    def axes(self, penalty: float, count: int) -> tuple[Floats, Floats]:
        """The best slopes that pass through so many axes: from inputs to axes, and from axes to targets."""
        slopes = self.slopes(penalty)
        leading = np.linalg.eigh(slopes.mT @ self.inputs @ slopes).eigenvectors[..., : -count - 1 : -1]
        return slopes @ leading, leading.mT


def centred(columns: Floats, weights: Floats) -> Floats:
    return np.asarray(columns - np.average(columns, axis=0, weights=weights))


def usual_penalty(inputs: int) -> float:
    """For standardised inputs, and weights that give each source a sum of one."""
    return float(inputs)

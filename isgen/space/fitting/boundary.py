"""The part of a space in which datasets can lie, going by their features' ranges and correlations."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from scipy.spatial import ConvexHull

from isgen.arrays import Floats, Point

DIRECTIONS = 36
LEAST_CORRELATION, MOST_PAIRS = 0.3, 500


def boundary(features: Floats, matrix: Floats) -> tuple[Point, ...]:
    """The corners of a convex outline, from standardised features and the matrix that projects them.

    It holds every mix of values in which each feature keeps to its known range, and each correlated pair
    strays from its line no further than a known dataset does.
    """
    used = matrix.any(axis=1) & (features.std(axis=0) > 0)
    features, matrix = features[:, used], matrix[used]
    strays = _strays(features)
    known = strays @ features.T
    limits = {
        "A_ub": sparse.vstack([strays, -strays]),
        "b_ub": np.r_[known.max(axis=1), -known.min(axis=1)],
        "bounds": np.c_[features.min(axis=0), features.max(axis=0)],
    }
    angles = np.linspace(0, 2 * np.pi, DIRECTIONS, endpoint=False)
    furthest = [linprog(-matrix @ (np.cos(angle), np.sin(angle)), **limits).x for angle in angles]
    corners = np.vstack([*furthest, features]) @ matrix
    return tuple((z1, z2) for z1, z2 in corners[ConvexHull(corners).vertices].tolist())


def _strays(features: Floats) -> sparse.csr_array:
    """A row for each correlated pair: the one feature less the other, or plus it if they run opposite."""
    correlations = np.triu(np.corrcoef(features.T), 1)
    first, second = np.nonzero(np.abs(correlations) >= LEAST_CORRELATION)
    strongest = np.argsort(-np.abs(correlations[first, second]))[:MOST_PAIRS]
    first, second = first[strongest], second[strongest]
    each = sparse.eye_array(features.shape[1], format="csr")
    return each[first] - each[second] * np.sign(correlations[first, second])[:, None]

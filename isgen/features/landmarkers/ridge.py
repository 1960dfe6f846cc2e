"""Ridge regression on the class, plain and with a kernel. Leaving each row out has a closed form."""

import numpy as np

from isgen.arrays import Floats, Ints

LINEAR_PENALTY, KERNEL_PENALTY = 1.0, 0.5
_LARGEST_BLOCK = 40


def linear_votes(X: Floats, members: Floats) -> Ints:
    """``members`` marks the rows of each class."""
    if X.shape[1] >= len(X):
        return _votes_by_similarity(X @ X.T + 1, members, LINEAR_PENALTY)
    design = np.c_[X, np.ones(len(X))]
    whitened = design @ _inverse_root(design.T @ design, LINEAR_PENALTY).T
    residuals = members - members @ whitened @ whitened.T
    return _votes(members, residuals / (1 - (whitened**2).sum(axis=1)))


def kernel_votes(X: Floats, members: Floats) -> Ints:
    """With the kernel exp(−d²/m) + 1, where m is the number of columns."""
    scaled = X / np.sqrt(X.shape[1])
    squares = (scaled**2).sum(axis=1)
    similarities = 2 * scaled @ scaled.T
    similarities -= squares
    similarities -= squares[:, None]
    np.exp(similarities, out=similarities)
    similarities += 1
    return _votes_by_similarity(similarities, members, KERNEL_PENALTY)


def _votes_by_similarity(similarities: Floats, members: Floats, penalty: float) -> Ints:
    root = _inverse_root(similarities, penalty)
    return _votes(members, members @ root.T @ root / np.einsum("ij,ij->j", root, root))


def _inverse_root(gram: Floats, penalty: float) -> Floats:
    """The inverse of the Cholesky factor of the penalised matrix, which is overwritten."""
    gram[np.diag_indices_from(gram)] += penalty
    _invert_factor(gram)
    return gram


def _invert_factor(gram: Floats) -> None:
    """By halves. numpy has no triangular inverse, and importing SciPy's takes a tenth of a short command."""
    if len(gram) <= _LARGEST_BLOCK:
        gram[:] = np.linalg.inv(np.linalg.cholesky(gram))
        return
    half = len(gram) // 2
    first, second = gram[:half, :half], gram[half:, half:]
    _invert_factor(first)
    below = gram[half:, :half] @ first.T
    second -= below @ below.T
    _invert_factor(second)
    gram[half:, :half], gram[:half, half:] = -second @ (below @ first), 0


def _votes(members: Floats, left_out_residuals: Floats) -> Ints:
    # Rounded, so that a true tie falls the same way on every processor.
    return np.asarray(np.round(members - left_out_residuals, 9).argmax(axis=0))

"""F3 and F4: how many rows lie outside the range that a class shares with the rest."""

import numpy as np

from isgen._support.arrays import Bools, Floats, Ints
from isgen._support.compiling import inner_kernel, kernel


@kernel
def efficiencies(columns: Floats, order: Ints, inside: Bools) -> tuple[float, float]:
    """The share of rows separated by the best attribute (F3), and by all attributes in turn (F4)."""
    n_attributes, n_rows = columns.shape
    remaining, unused = np.empty(n_rows, dtype=np.bool_), np.empty(n_attributes, dtype=np.bool_)
    remaining[:] = unused[:] = True
    n_remaining, n_inside = n_rows, 0
    for row in range(n_rows):
        n_inside += inside[row]
    f3 = 0.0
    while 0 < n_inside < n_remaining:
        most, best, low, high = 0, 0, 0.0, 0.0
        for attribute in range(n_attributes):
            if not unused[attribute]:
                continue
            start, below = _overlap_edge(columns, order, attribute, 1, inside, remaining)
            end, above = _overlap_edge(columns, order, attribute, -1, inside, remaining)
            separated = n_remaining if start > end else below + above
            if separated > most:
                most, best, low, high = separated, attribute, start, end
        if most == 0:
            return f3, 1 - n_remaining / n_rows
        if n_remaining == n_rows:
            f3 = most / n_rows
        unused[best] = False
        n_remaining -= most
        for row in range(n_rows):
            if remaining[row] and not low <= columns[best, row] <= high:
                remaining[row] = False
                n_inside -= inside[row]
    return f3, 1.0


@inner_kernel
def _overlap_edge(
    columns: Floats, order: Ints, attribute: int, direction: int, inside: Bools, remaining: Bools
) -> tuple[float, int]:
    """Walk in from one end until both sides have appeared: the value there, and the rows strictly before."""
    position = 0 if direction > 0 else order.shape[1] - 1
    seen = seen_inside = before = 0
    edge = np.nan
    while seen_inside == 0 or seen_inside == seen:
        row = order[attribute, position]
        position += direction
        if remaining[row]:
            if columns[attribute, row] != edge:
                edge, before = columns[attribute, row], seen
            seen += 1
            seen_inside += inside[row]
    return edge, before

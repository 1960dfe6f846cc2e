"""How many labels of an attribute get a 0/1 column each, so that a coded table stays small."""

import numpy as np

from isgen._support.arrays import Ints
from isgen._support.text import counted

MOST_FLAGS = 20_000_000
"""Rows times 0/1 columns."""
FEWEST_COLUMNS = 4


def most_columns(rows: int, label_counts: Ints) -> int:
    """The most columns that any one attribute may have. Beyond that its rarest labels share the last."""
    widths = np.arange(FEWEST_COLUMNS, max(label_counts.max(initial=0), FEWEST_COLUMNS) + 1)
    reaching = len(label_counts) - np.searchsorted(np.sort(label_counts), widths)
    columns = np.minimum(label_counts, FEWEST_COLUMNS - 1).sum() + np.cumsum(reaching)
    return int(widths[rows * columns <= MOST_FLAGS].max(initial=FEWEST_COLUMNS))


def coding_notes(rows: int, label_counts: Ints) -> tuple[str, ...]:
    most = most_columns(rows, label_counts)
    if not (over := int(np.count_nonzero(label_counts > most))):
        return ()
    return (
        f"{counted(over, 'attribute has', 'attributes have')} too many labels for a column each. Classifiers "
        f"that need numbers see about the {most:,} commonest of each, and the rest as one.",
    )

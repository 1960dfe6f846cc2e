"""Counting inside kernels. numpy's own ``zeros`` and ``argmax`` take long to compile."""

import numpy as np

from isgen._support.arrays import Ints
from isgen._support.compiling import inner_kernel


@inner_kernel
def zero_counts(length: int) -> Ints:
    counts = np.empty(length, dtype=np.int64)
    for place in range(length):
        counts[place] = 0
    return counts


@inner_kernel
def place_of_most(counts: Ints) -> int:
    best = 0
    for place in range(len(counts)):
        if counts[place] > counts[best]:
            best = place
    return best

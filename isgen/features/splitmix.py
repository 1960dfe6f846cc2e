"""SplitMix64 (Steele, Lea and Flood, 2014). Any draw can be had without those before it."""

import numpy as np

from isgen._support.compiling import inline_kernel

_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MULTIPLIER = np.uint64(0x94D049BB133111EB)


@inline_kernel
def uniform(index: int) -> float:
    """Draw number ``index`` of the stream with seed 0, in [0, 1)."""
    state = np.uint64(index + 1) * _GAMMA
    state = (state ^ (state >> np.uint64(30))) * _FIRST_MULTIPLIER
    state = (state ^ (state >> np.uint64(27))) * _SECOND_MULTIPLIER
    state ^= state >> np.uint64(31)
    return float(np.int64(state >> np.uint64(11))) * 2.0**-53

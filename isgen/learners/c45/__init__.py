"""The compiled core of J48, after Quinlan's C4.5 (1993) and his revision of numeric splits (1996).

Every walk over a tree keeps its own stack, so that depth is limited only by memory.
"""

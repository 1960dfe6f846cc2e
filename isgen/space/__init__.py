"""The instance space: where a dataset lies."""

from isgen.space.measurement import Measurement, measure_dataset
from isgen.space.space import PAPER_SPACE, Space

__all__ = ["PAPER_SPACE", "Measurement", "Space", "measure_dataset"]

"""Reaching a spot in a space of landmarkers. They are noisy, so the model is steered there, not one table."""

from isgen.generator.steering.search import Steering

__all__ = ["Steering"]

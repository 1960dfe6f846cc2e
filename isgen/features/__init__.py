"""The ten features of Muñoz and Smith-Miles (2017), and the landmarkers. docs/features.md defines them."""

from isgen.features.measure import measure_columns, measure_features
from isgen.features.registry import FEATURE_KEYS, FEATURES, FEATURES_VERSION, Feature
from isgen.features.scheduling import OnProgress

__all__ = [
    "FEATURES",
    "FEATURES_VERSION",
    "FEATURE_KEYS",
    "Feature",
    "OnProgress",
    "measure_columns",
    "measure_features",
]

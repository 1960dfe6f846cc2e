"""The record of a measured table, as the database and the shipped corpus both keep it."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Figures:
    rows: int
    attributes: int
    categorical: int
    """How many of the attributes are categorical."""
    classes: int
    missing_values: int
    majority_share: float
    class_counts: tuple[int, ...]
    content_hash: str
    features: dict[str, float]
    features_version: int
    notes: tuple[str, ...]
    folds: str = ""
    """How it is cross-validated, in words. Only runs on these folds count."""
    landmarkers: dict[str, float] = field(default_factory=dict)
    """Empty for a dataset from an earlier release, until a worker has measured them."""

    @property
    def values(self) -> dict[str, float]:
        """Its features, landmarkers and sizes, by key."""
        sizes = {"rows": self.rows, "attributes": self.attributes, "classes": self.classes}
        return self.features | self.landmarkers | sizes

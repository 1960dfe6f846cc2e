"""The figures that the database keeps on every table."""

import numpy as np

from isgen.data import Dataset, content_hash
from isgen.data.figures import Figures
from isgen.evaluation.folds import Folding, used_counts
from isgen.features import FEATURES_VERSION
from isgen.learners.label_limit import coding_notes
from isgen.space import Measurement
from isgen.space.measurement import landmarkers_of


def figures_of(dataset: Dataset, measurement: Measurement) -> Figures:
    counts = tuple(dataset.class_counts.tolist())
    return Figures(
        rows=dataset.n_rows,
        attributes=dataset.n_attributes,
        categorical=int(np.count_nonzero(dataset.label_counts)),
        classes=dataset.n_classes,
        missing_values=int(np.isnan(dataset.values).sum()),
        majority_share=float(dataset.class_counts.max() / dataset.n_rows),
        class_counts=counts,
        content_hash=content_hash(dataset),
        folds=Folding.of(dataset).description,
        features=measurement.features,
        landmarkers=measurement.landmarkers or landmarkers_of(dataset),
        features_version=FEATURES_VERSION,
        notes=(*measurement.notes, *coding_notes(sum(used_counts(counts)), dataset.label_counts)),
    )

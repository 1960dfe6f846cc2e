"""Running a classifier on a dataset: folds, predictions and scores."""

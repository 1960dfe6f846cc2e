"""The field's metadata.csv: datasets with their features and the algorithms' errors."""

"""Running classifiers, and asking about the stored runs."""

"""Adding, finding and removing datasets."""

"""What only maintainers run: the builders of the shipped models."""

"""What ``import isgen`` offers."""

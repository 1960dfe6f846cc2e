"""The Data page: upload tables, and see where they landed."""

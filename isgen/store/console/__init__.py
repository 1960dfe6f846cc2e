"""Read-only SQL with firm limits."""

from isgen.store.console.query import Limits, Rows, run_query

__all__ = ["Limits", "Rows", "run_query"]

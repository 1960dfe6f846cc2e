"""Read-only SQL with firm limits."""

from isgen.store.console.query import QueryLimits, Rows, run_query

__all__ = ["QueryLimits", "Rows", "run_query"]

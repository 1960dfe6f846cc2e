"""Suites: datasets in a ZIP that stands alone. docs/suites.md describes the format."""

from isgen.suites.reading import Member, Suite, load_suite

__all__ = ["Member", "Suite", "load_suite"]

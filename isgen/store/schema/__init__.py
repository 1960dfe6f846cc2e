"""The tables as they are today. Every change here needs a migration, and a test holds the two together."""

from isgen.store.schema import datasets, experiments, jobs, spaces
from isgen.store.schema.base import metadata

__all__ = ["datasets", "experiments", "jobs", "metadata", "spaces"]

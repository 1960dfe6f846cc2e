"""The error for an id or a name that the database does not hold."""

from isgen.errors import InputError


class NotFoundError(InputError):
    """The error for a dataset, job, run or space that never existed or has been removed."""

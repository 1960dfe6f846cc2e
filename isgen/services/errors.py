"""The error for an id or a name that the database does not hold."""

from isgen.errors import InputError


class NotFoundError(InputError):
    """No such dataset or job: it never existed, or it has been removed."""

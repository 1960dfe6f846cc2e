"""The errors that isgen reports to its user as one message, without a traceback."""


class IsgenError(Exception):
    """Something went wrong, and the message says what and how to put it right."""


class InputError(IsgenError, ValueError):
    """A file, table or setting cannot be used."""


class NotFoundError(InputError):
    """The error for a dataset, job, run or space that never existed or has been removed."""

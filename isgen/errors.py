"""The errors that isgen reports to its user as one message, without a traceback."""

from typing import Self


class Hinted(str):
    """A message and then a hint, which names a flag or a command. The dashboard shows the message alone."""

    message: str
    hint: str

    def __new__(cls, message: str, hint: str = "") -> Self:
        text = super().__new__(cls, f"{message} {hint}" if hint else message)
        text.message, text.hint = message, hint
        return text


def without_hint(text: str) -> str:
    return text.message if isinstance(text, Hinted) else text


class IsgenError(Exception):
    """Something went wrong. As a string, the error is its message and then its hint.

    Attributes
    ----------
    message : str
        What went wrong, in words that suit the dashboard too.
    hint : str
        The flag, command or function that puts it right. It may be empty.
    """

    def __init__(self, message: str, hint: str = "") -> None:
        self.text = message if isinstance(message, Hinted) else Hinted(message, hint)
        self.message, self.hint = self.text.message, self.text.hint
        super().__init__(str(self.text))


class InputError(IsgenError, ValueError):
    """A file, table or setting cannot be used."""


class NotFoundError(InputError):
    """The error for a dataset, job, run or space that never existed or has been removed."""

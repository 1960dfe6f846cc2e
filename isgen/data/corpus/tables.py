"""Load a table of the corpus from the package that holds it."""

from isgen._support.text import counted, listed
from isgen.data.convert import from_typed_frame
from isgen.data.corpus.entries import availability, entry_named
from isgen.data.dataset import Dataset
from isgen.errors import IsgenError


def load_table(name: str) -> Dataset:
    """Load a table of the built-in corpus. It needs no database.

    Parameters
    ----------
    name : str
        Its name in ``catalogue()``.

    Examples
    --------
    >>> from isgen.data.corpus import load_table
    >>> iris = load_table("iris")
    >>> iris.n_rows, iris.n_attributes, iris.n_classes
    (150, 4, 3)
    """
    from isgen.data.corpus.layouts import LAYOUTS  # Most commands need the catalogue, but no reader.

    entry = entry_named(name)
    if not entry.available:
        raise IsgenError(f"The rows of {name!r} are not installed. {availability()}")
    table = LAYOUTS[entry.layout](entry.files)
    frame = table.frame.set_axis(list(entry.columns), axis="columns") if entry.columns else table.frame
    frame = frame.drop(columns=list(entry.dropped)).astype(dict.fromkeys(entry.nominal, "category"))
    frame = frame.fillna(dict.fromkeys(entry.blank_is_none, "None"))
    notes = (entry.warning, *table.notes) if entry.warning else table.notes
    if entry.dropped:
        count = counted(len(entry.dropped), "column")
        notes += (
            f"Left out {count} that would name the rows or give the class away: {listed(entry.dropped)}.",
        )
    return from_typed_frame(frame, entry.class_column, notes)

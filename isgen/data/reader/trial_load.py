"""Loading a workbook in a process of its own first, since calamine aborts one that runs out of memory.

A workbook stores a text once and calamine copies it for every cell, so a small file can fill any memory.
"""

import subprocess
import sys
from contextlib import suppress


def loads_within(content: bytes, most_bytes: int) -> bool:
    command = [sys.executable, "-P", __file__, str(most_bytes)]
    return subprocess.run(command, input=content, capture_output=True, check=False).returncode == 0


def _load(most_bytes: int) -> None:
    import io

    from python_calamine import CalamineError, CalamineWorkbook

    with suppress(ImportError, ValueError):  # Windows has no such limit, and a lower one may be in force.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (most_bytes, most_bytes))
    sheets = []
    with suppress(CalamineError):
        book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
        for name in book.sheet_names:
            with suppress(CalamineError):
                sheets.append(book.get_sheet_by_name(name))


if __name__ == "__main__":
    _load(int(sys.argv[1]))

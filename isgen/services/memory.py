"""Keeping what is slow to read for as long as the data stay the same."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Memory(Generic[Value]):
    """Threads take turns, so that a change which every open page asks about is worked out once."""

    def __init__(self, size: int = 4) -> None:
        self._size = size
        self._kept: OrderedDict[Hashable, tuple[str, Value]] = OrderedDict()
        self._turn = threading.Lock()

    def get(self, key: Hashable, version: Callable[[], str], make: Callable[[], Value]) -> Value:
        """Callers share the value, and must not change it."""
        with self._turn:
            now = version()
            if key not in self._kept or self._kept[key][0] != now:
                self._kept[key] = now, make()
            self._kept.move_to_end(key)
            if len(self._kept) > self._size:
                self._kept.popitem(last=False)
            return self._kept[key][1]

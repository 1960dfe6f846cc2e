"""Classifiers that misbehave, with no base class."""

import os
import re
import signal
import time
from pathlib import Path

import numpy as np


class Awkward:
    def __init__(self, fault="none", diary=None):
        self.fault = fault
        self.diary = diary

    def fit(self, X, y):
        print("fitting")
        if self.diary:
            with Path(self.diary).open("a") as diary:
                print(os.getpid(), file=diary)
        match self.fault:
            case "raise":
                raise ValueError("no\0 good\nat all")
            case "exit":
                os._exit(3)
            case "segfault":
                os.kill(os.getpid(), signal.SIGSEGV)
            case "greed":
                np.ones(5 * 2**30, np.uint8)
            case "sleep":
                time.sleep(3600)
            case "spin":
                re.match(r"(a+)+$", "a" * 60 + "b")  # This holds the GIL for years.
        return self

    def predict(self, X):
        return np.full(len(X), 99 if self.fault == "nonsense" else 0)


class Moody:
    """Has a fault for each number of columns."""

    def __init__(self, faults, diary):
        self.faults = faults
        self.diary = diary

    def fit(self, X, y):
        self.predict = Awkward(self.faults.get(str(X.shape[1])), self.diary).fit(X, y).predict
        return self

    def predict(self, X):
        raise RuntimeError("not fitted")


AWKWARD = f"{__name__}:Awkward"

"""arfpy's look-alike of the table in an .npz file, written over it. arfpy needs an older numpy and pandas."""

import sys
import time

import numpy as np
import pandas as pd
from arfpy.arf import arf

if __name__ == "__main__":
    given = np.load(sys.argv[1])
    frame = pd.DataFrame(given["values"]).add_prefix("v")
    frame = frame.astype(dict.fromkeys(frame.columns[given["is_categorical"]], "category"))
    np.random.seed(int(sys.argv[2]))  # noqa: NPY002 (arfpy draws from the global generator)
    started = time.process_time()
    forest = arf(frame, verbose=False)
    forest.forde()
    values = forest.forge(len(frame)).to_numpy(dtype=float)
    np.savez(sys.argv[1], values=values, seconds=time.process_time() - started)

"""What multiprocessing's fork server imports, so that its processes start with the libraries loaded."""

import gc
import os
import signal
import warnings

from isgen.evaluation.sandbox.processes import ONE_THREAD


def _load() -> None:
    import isgen.evaluation.validation  # noqa: F401
    from isgen.evaluation.setups import CatalogueBuild
    from isgen.learners import LEARNERS

    # Another library's crash would take the server with it, and its threads would not survive a fork.
    for learner in LEARNERS:
        if learner.package is None:
            CatalogueBuild(learner, {}, 0).stages()


signal.signal(signal.SIGINT, signal.SIG_IGN)
os.environ.update(ONE_THREAD)
warnings.simplefilter("ignore")
gc.disable()
_load()
gc.freeze()  # A collection in a fork would copy every page that it looks at.
gc.enable()

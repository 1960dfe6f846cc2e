"""isgen beside other releases of its libraries, and inside a container's limits."""

import runpy
import sys

import pytest
import sklearn.tree
from sklearn.ensemble import RandomForestClassifier

from isgen.evaluation.machine import this_description
from isgen.evaluation.sandbox import runner
from isgen.learners.packages import trouble_with
from tests.needs import ROOT


def test_a_scikit_learn_whose_private_modules_have_moved_grows_its_own_forest(monkeypatch):
    monkeypatch.setattr(sklearn, "__version__", "1.90.0")
    monkeypatch.delattr(sklearn.tree, "_splitter")
    monkeypatch.setitem(sys.modules, "sklearn.tree._splitter", None)
    forest = RandomForestClassifier()
    assert runpy.run_path(str(ROOT / "isgen/learners/quick_forest.py"))["quickened"](forest) is forest


@pytest.mark.parametrize(
    ("platform", "error", "advice"),
    [
        ("darwin", "TypeError('unexpected keyword argument penalty')", "such as scikit-learn 1."),
        ("linux", f"OSError('{'Some advice. ' * 40}libgomp.so.1: no such file')", "no such file)."),
        ("darwin", "OSError('Library not loaded: @rpath/libomp.dylib')", "brew install libomp"),
    ],
    ids=["another release", "a long message", "OpenMP"],
)
def test_a_failed_import_gives_its_own_cause(platform, error, advice, tmp_path, monkeypatch):
    (tmp_path / "broken.py").write_text(f"raise {error}")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "platform", platform)
    trouble = trouble_with.__wrapped__("broken")
    kind, message, _ = error.split("'")
    assert f"{kind[:-1]}: {message}" in trouble
    assert advice in trouble
    assert ("brew" in trouble) == ("libomp" in error)


def test_a_limit_on_the_cores_is_kept(monkeypatch):
    """joblib takes the least of this variable, the container's quota and the process's affinity."""
    opened = []
    monkeypatch.setattr("os.cpu_count", lambda: 64)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    monkeypatch.setattr(runner.Sandbox, "__enter__", lambda sandbox: opened.append(sandbox))
    runner.in_sandboxes([], print, None)
    assert len(opened) == 1
    assert ", 1 cores," in this_description.__wrapped__()

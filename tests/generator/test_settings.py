"""The shell, Python and the page offer what the settings declare, and refuse the same."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path
from shutil import copytree, ignore_patterns

import pytest

import isgen
from isgen import InputError
from isgen.data.corpus import load_table
from isgen.generator import Request, search_for
from isgen.generator.running import warning_of
from isgen.space import PAPER_SPACE

NEW_SETTING = """    depth: Annotated[Whole | None, Help("How deep it goes.", "D", "Rule depth")] = None\n"""
OFFERS = """
import inspect, isgen
from isgen.callbacks.map.orders import request_settings
from isgen.cli import main
from isgen.generator import Request
from isgen.layouts.map.dataset_panel import origin_section
from isgen.layouts.map.form import generate_form
from isgen.store.records import Generation
from isgen.suites.command import generate_command
from types import SimpleNamespace

assert "depth" in inspect.signature(isgen.generate).parameters
assert "How deep it goes." in isgen.generate.__doc__
assert "setting-depth" in generate_form()
request = Request.of(target=(0, 0), **request_settings({"setting-depth": "1,000"}))
assert "--depth 1000" in generate_command(request, "out.csv")
made = Generation(request=request, target=(0, 0), mse=0, evaluations=1, seconds=1)
assert "rule depth 1000" in str(origin_section(SimpleNamespace(generation=made)))
main(["gaps", "--help"])
"""


def test_a_new_setting_needs_only_its_declaration(tmp_path):
    copytree(Path(isgen.__file__).parent, tmp_path / "isgen", ignore=ignore_patterns("__pycache__"))
    for name in ("callbacks", "layouts"):
        home = Path(import_module(f"isgen.{name}").__file__).parent
        copytree(home, tmp_path / "isgen" / name, dirs_exist_ok=True)
    source = tmp_path / "isgen" / "generator" / "settings.py"
    source.write_text(source.read_text("utf-8").replace("    sound: ", f"{NEW_SETTING}    sound: "), "utf-8")
    done = subprocess.run([sys.executable, "-c", OFFERS], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "--depth D" in done.stdout) == (0, True), done.stderr


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"target": (0, 0), "match": "features"}, "match= describes the dataset of like="),
        ({"target": (0, 0), "match": "position"}, "match= describes the dataset of like="),
        ({"target": (0, 0), "class_column": "y"}, "class_column= describes the dataset of like="),
        ({"favour": "KNN"}, "favour= and over= go together"),
        ({"target": (0, 0), "features": {"n1": 0.2}}, "either target= or features="),
        ({"target": (0, 0), "like": "iris"}, "either target= or like="),
    ],
)
def test_python_refuses_what_the_shell_refuses(keywords, cause):
    with pytest.raises(InputError, match=cause):
        isgen.generate(**keywords)
    with pytest.raises(InputError, match=cause):
        isgen.series({"skew": [0, 1]}, **keywords)


def test_keywords_that_are_no_flags_are_refused():
    with pytest.raises(TypeError, match="original"):
        isgen.generate(original="iris")
    with pytest.raises(InputError, match="no setting 'original'"):
        isgen.series({"skew": [0, 1]}, original="iris")
    with pytest.raises(InputError, match="no setting 'target'"):
        isgen.fill_gaps(1, target=(0, 0))


@pytest.mark.parametrize("target", [(0, 0), (0, -2.5), (30, 30)])
@pytest.mark.parametrize(
    "keywords", [{}, {"method": "paper"}, {"original": "iris"}, {"favour": "KNN", "over": "LDA"}]
)
def test_a_warning_is_known_without_the_search(target, keywords):
    request = Request.of(target=target, rows=60, classes=3, seed=0, **keywords)
    assert warning_of(request, PAPER_SPACE) == search_for(request, original=load_table("iris")).warning


def test_only_a_notebook_is_warned_and_before_the_search(capsys, monkeypatch):
    isgen.generate((30, 30), max_evals=1)
    assert capsys.readouterr().out == ""

    def interrupted(lines):
        raise KeyboardInterrupt

    monkeypatch.setattr("isgen.api.core.in_notebook", lambda: True)
    monkeypatch.setattr("isgen.api.core.show_status", interrupted)
    with pytest.raises(KeyboardInterrupt):
        isgen.generate((30, 30))
    assert capsys.readouterr().out.startswith("No dataset can lie there")

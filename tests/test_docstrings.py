"""The public interface explains itself, and its examples are true."""

import doctest
import inspect
import re
from importlib import import_module

import pytest

from tests.needs import ROOT
from tests.sources import source_files

pytestmark = pytest.mark.slow

PACKAGES = ("", ".data", ".features", ".space", ".learners", ".generator", ".plots")
MAIN_CLASSES = {"Dataset", "Space", "J48", "OneR", "Learner", "Measurement"}


def public(kind):
    modules = [import_module(f"isgen{package}") for package in PACKAGES]
    corpus = import_module("isgen.data.corpus")
    offered = [getattr(module, name) for module in modules for name in module.__all__]
    chosen = (each for each in (*offered, corpus.catalogue, corpus.load_table) if kind(each))
    return {f"{each.__module__}.{each.__name__}": each for each in chosen}


def is_function(value):
    return inspect.isfunction(inspect.unwrap(value))


def module_of(path):
    parts = path.relative_to(ROOT).with_suffix("").parts
    return import_module(".".join(("isgen", *parts[parts[0] == "isgen" :])).removesuffix(".__init__"))


def test_every_example_gives_what_it_shows(seeded_sqlite, tmp_path, monkeypatch):
    monkeypatch.setenv("ISGEN_HOME", str(seeded_sqlite.home))
    monkeypatch.chdir(tmp_path)
    runner, report = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS), []
    for path in source_files():
        if ">>> " in path.read_text(encoding="utf-8"):
            for example in doctest.DocTestFinder().find(module_of(path)):
                runner.run(example, out=report.append)
    assert not runner.failures, "".join(report)
    assert runner.tries > len(public(is_function))


def test_a_public_function_gives_its_parameters_and_an_example():
    lacking = []
    for name, function in public(is_function).items():
        text, _, example = (inspect.getdoc(function) or "").partition(">>> ")
        headings = re.findall(r"^\*{0,2}(\w+(?:, \w+)*)(?: : .*)?$", text, re.MULTILINE)
        listed = {word for heading in headings for word in heading.split(", ")}
        lacking += [
            f"{name}: {each}" for each in inspect.signature(function).parameters if each not in listed
        ]
        if not example:
            lacking.append(f"{name}: an example")
    assert not lacking, "\n".join(lacking)


def test_a_public_class_says_what_it_is():
    lacking = []
    for name, each in public(inspect.isclass).items():
        # A dataclass or a named tuple without a docstring is given its signature as one.
        if (each.__doc__ or f"{each.__name__}(").startswith(f"{each.__name__}("):
            lacking.append(f"{name}: a docstring")
        elif each.__name__ in MAIN_CLASSES and ">>> " not in each.__doc__:
            lacking.append(f"{name}: an example")
    assert not lacking, "\n".join(lacking)

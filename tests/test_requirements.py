"""What `make run` and the Docker image install."""

import re
import tomllib
from importlib.metadata import packages_distributions, requires

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from isgen.learners.registry import ON_THE_MAP, learner_named
from tests.needs import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def applicable(lines, extras=()):
    """The requirements that hold on this platform."""
    return [
        each
        for each in map(Requirement, lines)
        if not each.marker or any(each.marker.evaluate({"extra": extra}) for extra in ("", *extras))
    ]


def pins(*files):
    lines = [line for file in files for line in (ROOT / file).read_text().splitlines()]
    return {
        canonicalize_name(each.name): str(each.specifier).removeprefix("==")
        for each in applicable(line for line in lines if not line.startswith(("#", "-")))
    }


def test_make_run_installs_every_algorithm_on_the_map():
    distributions, pinned = packages_distributions(), pins("requirements.txt")
    for package in filter(None, (learner_named(name).package for name in ON_THE_MAP)):
        assert pinned.keys() & map(canonicalize_name, distributions.get(package, [])), package


@pytest.mark.parametrize(
    ("files", "extras"),
    [
        (["requirements.txt"], ["boosting", "corpus"]),
        (["requirements.txt", "requirements-extras.txt"], ["learners", "postgres"]),
    ],
)
def test_all_that_is_needed_is_pinned_within_its_range(files, extras):
    pinned, seen = pins(*files), set()
    needed = applicable(PROJECT["dependencies"])
    needed += [each for extra in extras for each in applicable(PROJECT["optional-dependencies"][extra])]
    while needed:
        if (requirement := needed.pop()) not in seen:
            seen.add(requirement)
            version = pinned.get(canonicalize_name(requirement.name))
            assert version, f"{requirement.name} is not pinned"
            assert version in requirement.specifier, requirement
            needed += applicable(requires(requirement.name) or [], requirement.extras)


def test_the_extra_learners_keep_out_the_scikit_learn_that_breaks_them():
    extra = applicable(PROJECT["optional-dependencies"]["learners"])
    assert any(each.name == "scikit-learn" and "1.10.0" not in each.specifier for each in extra)


def test_the_image_installs_only_pins_and_before_it_copies_the_source():
    before, _, after = (ROOT / "Dockerfile").read_text().partition("COPY . .")
    assert "pip install" in before
    assert all("--no-deps" in line for line in re.findall("pip install.*", before + after))
    let_in = (ROOT / ".dockerignore").read_text().split()
    assert all(f"!{file}" in let_in for file in re.findall(r"requirements[\w-]*\.txt", before))


def test_compose_publishes_on_loopback_unless_told_otherwise():
    (ports,) = re.findall(r'ports: \["(.*)"\]', (ROOT / "compose.yaml").read_text())
    assert re.sub(r"\$\{\w+:-(.*?)\}", r"\1", ports) == "127.0.0.1:8050:8050"

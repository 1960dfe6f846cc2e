"""isgen as users install it: from a wheel or a git URL, and run outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from contextlib import suppress
from urllib.request import urlopen

import pytest

from tests.needs import ROOT, missing_program
from tests.processes import free_port, started, wait_until

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A copy of the checkout as it is now, committed."""
    git = shutil.which("git") or missing_program("git")
    copy = tmp_path_factory.mktemp("source") / "isgen"
    shutil.copytree(
        ROOT,
        copy,
        ignore=shutil.ignore_patterns(
            ".git", ".venv", "node_modules", "build", "__pycache__", ".*_cache", ".benchmarks", "*.egg-info"
        ),
    )
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "--message", "Test"]):
        subprocess.run([git, *arguments], cwd=copy, check=True, capture_output=True)
    return copy


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_isgen_is_whole(source, repository, tmp_path):
    requirement = f"git+{repository.as_uri()}"
    if source == "wheel":
        subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", tmp_path, repository], check=True)
        (requirement,) = tmp_path.glob("*.whl")
        assert requirement.stat().st_size < 10_000_000
    venv.create(tmp_path / "venv")
    programs = tmp_path / "venv" / "bin"
    subprocess.run(
        [*PIP, "--python", programs / "python", "install", "--no-deps", "--no-compile", requirement],
        check=True,
    )
    (packages,) = tmp_path.glob("venv/lib/*/site-packages")
    assert sorted(path.name.partition("-")[0] for path in packages.iterdir()) == ["isgen", "isgen"]

    # The dependencies are borrowed. A folder named here has its own .pth files ignored, and so the checkout.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    # Compiling the kernels anew would take most of a minute, and other tests cover them.
    options = {"cwd": tmp_path, "env": os.environ | {"NUMBA_DISABLE_JIT": "1"}}
    flags = ["--target", "0", "0", "--rows", "20", "--continuous", "2", "--max-evals", "3", "--json"]
    printed = subprocess.check_output([programs / "isgen", "generate", *flags, "--out", "new.csv"], **options)
    assert json.loads(printed)["rows"] == len((tmp_path / "new.csv").read_text().splitlines()) - 1 == 20
    count = subprocess.check_output([programs / "isgen", "sql", "SELECT count(*) FROM experiment"], **options)
    assert int(count.split()[1]) > 3000

    def fetch(path):
        with suppress(OSError), urlopen(f"http://127.0.0.1:{port}{path}") as response:
            return response.read()

    port = free_port()
    with started(
        [programs / "isgen", "serve", "--port", str(port), "--workers", "0", "--no-browser"], **options
    ):
        wait_until(lambda: fetch("/healthz"))
        assert b"instance-map" in fetch("/_dash-dependencies")
        assert fetch("/assets/map.js") == (ROOT / "layouts/assets/map.js").read_bytes()

    for folder, installed in [("isgen", ""), *((name, name) for name in ("callbacks", "layouts", "workers"))]:
        for file in (repository / folder).rglob("*.*"):
            assert (packages / "isgen" / installed / file.relative_to(repository / folder)).exists(), file


def test_the_page_has_little_javascript():
    scripts = list((ROOT / "layouts").rglob("*.js"))
    assert 0 < sum(len(script.read_text().splitlines()) for script in scripts) <= 400

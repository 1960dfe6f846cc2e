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

pytestmark = pytest.mark.slow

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


def install_whole(requirement, repository, folder):
    """Into a new environment. Gives its folder of programs."""
    venv.create(folder / "venv")
    programs = folder / "venv" / "bin"
    subprocess.run(
        [*PIP, "--python", programs / "python", "install", "--no-deps", "--no-compile", requirement],
        check=True,
    )
    (packages,) = folder.glob("venv/lib/*/site-packages")
    assert sorted(path.name.partition("-")[0] for path in packages.iterdir()) == ["isgen", "isgen"]
    for source, place in [("isgen", ""), *((name, name) for name in ("callbacks", "layouts", "workers"))]:
        for file in (repository / source).rglob("*.*"):
            installed = packages / "isgen" / place / file.relative_to(repository / source)
            assert installed.read_bytes() == file.read_bytes(), file
    # The dependencies are borrowed. A folder named here has its own .pth files ignored, and so the checkout.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return programs


def test_a_git_url_installs_every_file(repository, tmp_path):
    programs = install_whole(f"git+{repository.as_uri()}", repository, tmp_path)
    assert subprocess.check_output([programs / "isgen", "--version"], cwd=tmp_path).startswith(b"isgen ")


def test_a_wheel_installs_every_file_and_runs(repository, tmp_path):
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", tmp_path, repository], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 10_000_000
    programs = install_whole(wheel, repository, tmp_path)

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

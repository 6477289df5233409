"""run.py, short of installing anything."""

import tomllib

import pytest
from conftest import ROOT

import run


@pytest.mark.parametrize(
    ("version", "build", "libc", "advice"),
    [
        ((3, 9), "macosx-arm64", "", "needs Python 3.11 to 3.14, and this is 3.9"),
        ((3, 15), "win-amd64", "", "this is 3.15"),
        ((3, 12), "macosx-x86_64", "", "Intel Macs"),
        ((3, 12), "win-arm64", "", "64-bit Windows installer"),
        ((3, 12), "win32", "", "64-bit Windows installer"),
        ((3, 12), "linux-x86_64", "", "glibc"),
        ((3, 12), "linux-armv7l", "glibc", "64-bit Linux"),
    ],
)
def test_an_unsuitable_python_is_told_what_to_do(version, build, libc, advice):
    assert advice in run.obstacle(version, build, libc)


@pytest.mark.parametrize("build", ["macosx-arm64", "win-amd64", "linux-x86_64", "linux-aarch64"])
def test_the_usual_laptops_are_let_in(build):
    assert run.obstacle((3, 11), build, "glibc") is run.obstacle((3, 14), build, "glibc") is None


def test_the_package_asks_for_the_same_pythons():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["requires-python"] == f">=3.{run.OLDEST_PYTHON[1]},<3.{run.NEWEST_PYTHON[1] + 1}"


def test_a_broken_venv_is_made_again(tmp_path, monkeypatch):
    python = tmp_path / ".venv" / run.Path(run.PYTHON).relative_to(run.VENV)
    monkeypatch.setattr(run, "VENV", tmp_path / ".venv")
    monkeypatch.setattr(run, "PYTHON", str(python))
    python.parent.mkdir(parents=True)
    python.write_text("left by a Python that has since been removed")
    (run.VENV / "installed-requirements.txt").write_text("")
    assert not run.venv_works()
    run.make_venv()
    assert run.venv_works()
    assert not (run.VENV / "installed-requirements.txt").exists()

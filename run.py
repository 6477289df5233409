"""Sets up .venv if need be, then starts the app (`python3 run.py`) or runs the tests (`python3 run.py test`)."""

from __future__ import annotations  # so that an old Python gets as far as being told that it is too old

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
TORCH_FOR_CPU = "https://download.pytorch.org/whl/cpu"
# pandas sets the first and PyTorch the second. pyproject.toml and the README say the same.
OLDEST_PYTHON = (3, 11)
NEWEST_PYTHON = (3, 14)
ELSEWHERE = "Use another computer, or someone's shared link or Space: see docs/sharing.md."


def obstacle(version: tuple[int, int], build: str, libc: str) -> str | None:
    """Why the libraries cannot be installed for this Python, and what to do. `build` is as in `win-amd64`."""
    if not OLDEST_PYTHON <= version <= NEWEST_PYTHON:
        oldest, newest, this = (".".join(map(str, numbers)) for numbers in (OLDEST_PYTHON, NEWEST_PYTHON, version))
        return (
            f"morphdemo needs Python {oldest} to {newest}, and this is {this}. "
            "Install one of those from python.org, and run this again with it."
        )
    if build.startswith("macosx") and not build.endswith("arm64"):
        return (
            "PyTorch is no longer built for Intel Macs. If this Mac has an Apple chip, this Python runs under Rosetta: "
            f"install the one from python.org. Otherwise morphdemo cannot run here. {ELSEWHERE}"
        )
    if build.startswith("win") and build != "win-amd64":
        return "PyTorch needs the 64-bit Intel build of Python. Get the 64-bit Windows installer from python.org."
    if build.startswith("linux") and (libc != "glibc" or not build.endswith(("x86_64", "aarch64"))):
        return f"PyTorch needs a 64-bit Linux with glibc, such as Debian, Ubuntu or Fedora. {ELSEWHERE}"
    return None


def this_build() -> str:
    if sys.platform == "darwin":  # one build may hold both architectures
        return f"macosx-{platform.machine()}"
    return sysconfig.get_platform()


def venv_works() -> bool:
    """False if its making was cut short, or the Python that made it is gone or unsuitable."""
    probe = f"import pip, sys; assert {OLDEST_PYTHON} <= sys.version_info[:2] <= {NEWEST_PYTHON}"
    try:
        return subprocess.run([PYTHON, "-c", probe], capture_output=True).returncode == 0
    except OSError:
        return False


def make_venv() -> None:
    if venv_works():
        return
    reason = obstacle(sys.version_info[:2], this_build(), platform.libc_ver()[0])
    if reason:
        sys.exit(reason)
    if subprocess.run([sys.executable, "-m", "venv", "--clear", str(VENV)]).returncode:
        sys.exit("Python could not make .venv. On Debian or Ubuntu, first run: sudo apt install python3-venv")


def install(requirements: str) -> None:
    make_venv()
    wanted = "".join((ROOT / name).read_text(encoding="utf-8") for name in ("requirements.txt", requirements))
    done = VENV / f"installed-{requirements}"
    if done.exists() and done.read_text(encoding="utf-8") == wanted:
        return
    print("Installing into .venv. This takes a few minutes, once.", flush=True)
    pip = [PYTHON, "-m", "pip", "install", "--quiet"]
    if sys.platform == "linux" and not shutil.which("nvidia-smi"):
        # PyPI's torch for Linux brings gigabytes of CUDA. If this index is out of reach, PyPI serves below.
        quickly = ["--retries=0", "--timeout=10", "--no-deps"]
        subprocess.run([*pip, *quickly, "--index-url", TORCH_FOR_CPU, wanted.split()[0]], stderr=subprocess.DEVNULL)
    subprocess.run([*pip, "-r", str(ROOT / requirements)], check=True)
    done.write_text(wanted, encoding="utf-8")


def install_from_debian(package: str) -> None:
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(f"apt-get update -qq && apt-get install -qq -y {package}", shell=True)


def install_script_checks() -> None:
    """Biome, TypeScript and axe-core. Only the tests and checks need Node; the app does not."""
    wanted = (ROOT / "package-lock.json").read_text(encoding="utf-8")
    done = ROOT / "node_modules" / "installed-lock.json"
    if done.exists() and done.read_text(encoding="utf-8") == wanted:
        return
    if not shutil.which("npm"):
        install_from_debian("npm")
    if not (npm := shutil.which("npm")):
        sys.exit("The tests need Node.js 18 or newer, with npm. Install it and try again.")
    subprocess.run([npm, "ci", "--silent"], cwd=ROOT, check=True)
    done.write_text(wanted, encoding="utf-8")


def install_browser() -> None:
    if os.environ.get("CHROMIUM") or shutil.which("chromium"):
        return
    install_from_debian("chromium")
    if not shutil.which("chromium"):
        subprocess.run([PYTHON, "-m", "playwright", "install", "chromium"], check=True)


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        install("requirements-dev.txt")
        install_browser()
        install_script_checks()
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    install("requirements.txt")
    return subprocess.call([PYTHON, str(ROOT / "app.py"), *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError:
        sys.exit(
            "The set-up failed; the messages above say why. Run this again to go on, or delete .venv to start afresh."
        )
    except KeyboardInterrupt:
        sys.exit(130)

"""Sets up .venv if need be, then starts the app (`python3 run.py`) or runs the tests (`python3 run.py test`)."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHON = str(ROOT / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
TORCH_FOR_CPU = "https://download.pytorch.org/whl/cpu"


def install(requirements: str) -> None:
    wanted = "".join((ROOT / name).read_text(encoding="utf-8") for name in ("requirements.txt", requirements))
    done = ROOT / ".venv" / f"installed-{requirements}"
    if done.exists() and done.read_text(encoding="utf-8") == wanted:
        return
    print("Installing into .venv. This takes a few minutes, once.", flush=True)
    if not Path(PYTHON).exists():
        venv.create(ROOT / ".venv", with_pip=True)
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
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("morphdemo needs Python 3.11 or newer.")
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError:
        sys.exit("The set-up failed; the messages above say why.")
    except KeyboardInterrupt:
        sys.exit(130)

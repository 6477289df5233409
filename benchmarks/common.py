"""What the benchmarks share: their options, saved results, and tables."""

import argparse
import json
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from morphdemo.formats.sources import Sources
from morphdemo.models.cards import markdown_table

Result = dict[str, Any]


@dataclass
class Run:
    sources: Sources
    split: str
    parts: Sequence[str]
    folder: Path

    def once(self, name: str, measure: Callable[[], Result]) -> Result:
        """Measure, unless an earlier run did and left the result in the folder."""
        path = self.folder / f"{self.split} {name}.json".replace(" ", "_")
        if not path.exists():
            path.write_text(json.dumps(measure()), encoding="utf-8")
        result: Result = json.loads(path.read_text(encoding="utf-8"))
        return result


Measure = Callable[[Run, str], Result]


def start(description: str | None, name: str, parts: Sequence[str], split: str = "test") -> Run:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="a folder with tagging/ and inflection/, as docs/models.md describes")
    parser.add_argument("--split", choices=("dev", "test"), default=split, help="choose settings on dev only")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument(
        "--keep", type=Path, default=Path("runs"), help="results are kept here; delete it to measure afresh"
    )
    options = parser.parse_args()
    (options.keep / name).mkdir(parents=True, exist_ok=True)
    return Run(Sources(options.data), options.split, options.only, options.keep / name)


def show(title: str, heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n{markdown_table(heading, rows)}", flush=True)


def show_by_language(title: str, results: Mapping[str, Result], rows: Mapping[str, str]) -> None:
    """A column for each language and one for their mean. `rows` gives each measure's format; % is a bare percentage."""
    lines = []
    for name, style in rows.items():
        values = [result[name] for result in results.values()]
        lines.append(
            [name, *(f"{100 * v:.1f}" if style == "%" else format(v, style) for v in [*values, fmean(values)])]
        )
    show(title, ["", *results, "mean"], lines)


def measure_languages(
    run: Run, title: str, langs: Iterable[str], parts: Mapping[str, tuple[Measure, Mapping[str, str]]]
) -> dict[str, Result]:
    """Measure those of the parts that the run asks for, and show them as one table. Each part names its rows."""
    results: dict[str, Result] = {lang: {} for lang in langs}
    rows: dict[str, str] = {}
    for part, (measure, styles) in parts.items():
        if part in run.parts:
            rows |= styles
            for lang in results:
                results[lang] |= run.once(f"{part} {lang}", partial(measure, run, lang))
    if rows:
        show_by_language(title, results, rows)
    return results


def peak_megabytes(pid: int) -> float:
    """A process's largest resident size so far, on Linux."""
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0.0


def seconds(act: Callable[[], object]) -> float:
    began = time.perf_counter()
    act()
    return time.perf_counter() - began


def timed_command(*arguments: object) -> str:
    """A `morphdemo` command's time and peak memory. It is watched, since a child's rusage counts its parent's pages."""
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "morphdemo", *map(str, arguments)], stdout=subprocess.DEVNULL)
    peak = 0.0
    while process.poll() is None:
        peak = max(peak, peak_megabytes(process.pid))
        time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"{arguments} failed")
    return f"{time.perf_counter() - began:.1f} s, {peak:,.0f} MB"

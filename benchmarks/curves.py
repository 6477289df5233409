"""Learning-curve plots for the docs."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

Curves = Mapping[str, Mapping[int, float]]  # by name, the percentage right at each size


def plot(path: Path, panels: Mapping[str, Curves], unit: str) -> None:
    """Published figures, whose names begin with `paper`, are dashed."""
    figure = Figure(figsize=(4.8 * len(panels), 3.6), layout="constrained")
    for axes, (title, curves) in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True):
        for name, points in curves.items():
            axes.plot(list(points), list(points.values()), "s--" if name.startswith("paper") else "o-", label=name)
        sizes = sorted({size for points in curves.values() for size in points})
        axes.set(title=title, xscale="log", xlabel=f"{unit} of the target language", ylabel="accuracy (%)")
        axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
        axes.minorticks_off()
        axes.grid(alpha=0.3)
        axes.legend(frameon=False, fontsize="small")
    figure.savefig(path, dpi=110)
    print(f"\nThe plot is in {path}.")

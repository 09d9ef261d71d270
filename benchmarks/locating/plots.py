"""Precision against recall, averaged over a data set's labels."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.locating.trials import Outcome

RECALLS = np.linspace(0, 1, 201)


def plot_precision(path: Path, title: str, outcomes: Mapping[str, Outcome]) -> None:
    figure = Figure(figsize=(7.4, 3.4), layout="constrained")
    axis = figure.subplots()
    for name, outcome in outcomes.items():
        precision = np.mean([c.precision_from(RECALLS) for c in outcome.curves.values()], axis=0)
        style = "--" if len(axis.lines) >= len(outcomes) / 2 else "-"
        axis.plot(RECALLS, precision, style, label=f"{name}: {100 * outcome.mean_precision:.1f}")
    axis.set(title=title, xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, None))
    axis.grid(alpha=0.25)
    axis.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False, fontsize="small")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=100)

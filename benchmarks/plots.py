"""The one kind of plot that the quality benchmarks make."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

from benchmarks.albums import IMAGES

Curves = Mapping[str, Sequence[float]]


def plot_f1(name: str, answers: Sequence[int], panels: Mapping[str, Curves]) -> None:
    figure = Figure(figsize=(3.1 * len(panels) + 0.6, 3.3), layout="constrained")
    axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axis, (title, curves) in zip(axes, panels.items(), strict=True):
        for label, scores in curves.items():
            axis.plot(answers, scores, marker="o", markersize=3, label=label)
        axis.set(title=title, xlabel="Photos answered")
        axis.grid(alpha=0.25)
        axis.spines[["top", "right"]].set_visible(False)
    axes[0].set_ylabel("F1 of the other photos")
    figure.legend(
        *axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=5, frameon=False
    )
    IMAGES.mkdir(exist_ok=True)
    figure.savefig(IMAGES / name, dpi=100)

"""The paper's two figures: a gold word in the top k, and the learning curve."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ctxdb.errors import UsageError
from ctxdb.evaluate.task import Score


def check_format(path: Path) -> None:
    from matplotlib.backend_bases import FigureCanvasBase

    if path.suffix[1:].lower() not in FigureCanvasBase.get_supported_filetypes():
        raise UsageError(f"--plot {path.name}: the name must end in .png, .svg or .pdf.")


def draw(scores: Sequence[Score], path: Path) -> None:
    from matplotlib.figure import Figure

    widest = {score.task: score.split for score in reversed(scores) if score.metric == "gap"}
    panels: dict[str, dict[str, list[tuple[float, float]]]] = defaultdict(lambda: defaultdict(list))
    for score in scores:
        line = f"{score.task}: {score.method}"
        if score.metric.startswith("gold_in_top_") and score.split == widest[score.task]:
            panels["top"][line].append((int(score.metric.rpartition("_")[2]), score.value))
        elif score.metric.startswith("gap_at_"):
            panels["curve"][line].append((max(score.tokens, 1), score.value))
    labels: dict[str, dict[str, Any]] = {
        "top": {
            "xlabel": "k",
            "ylabel": "instances with a gold word in the top k (%)",
            "xticks": range(1, 11),
        },
        "curve": {"xlabel": "tokens", "ylabel": "GAP", "xscale": "log"},
    }
    figure = Figure(figsize=(6 * max(len(panels), 1), 4.5), layout="constrained")
    for place, (panel, lines) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(1, len(panels), place, **labels[panel])
        for label, points in lines.items():
            axes.plot(*zip(*points, strict=True), marker="o", markersize=4, label=label)
        axes.grid(alpha=0.3)
        axes.legend(fontsize="small")
    figure.savefig(path, dpi=150)

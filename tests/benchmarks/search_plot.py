"""Draws docs/images/search.svg from the --json files of the recall and search_speed benchmarks."""

import argparse
import json
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

COLOURS = {"Factkeep": "#1f6f5c", "mem0": "#8a94a6", "HotMem": "#c9ced8"}


def bars(axes, title, values, label, limit, scale="linear"):
    names = [name for name in COLOURS if name in values]
    drawn = axes.barh(names, [values[name] for name in names], color=[COLOURS[name] for name in names], height=0.6)
    axes.bar_label(drawn, fmt=label, padding=3)
    axes.set_title(title, loc="left", fontsize=10)
    axes.set(xscale=scale, xlim=limit, ylim=(len(COLOURS) - 0.5, -0.5))
    axes.tick_params(which="both", length=0, labelbottom=False)
    axes.spines[["top", "right", "bottom"]].set_visible(False)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recall", type=Path)
    parser.add_argument("speed", type=Path)
    parser.add_argument("--output", type=Path, default=Path("docs/images/search.svg"))
    arguments = parser.parse_args()
    recall, speed = (json.loads(path.read_text()) for path in (arguments.recall, arguments.speed))

    figure = Figure(figsize=(8, 3.6), layout="constrained")
    (turns, facts), (in_use, vacuumed) = figure.subplots(2, 2)
    for axes, kind in [(turns, "turns"), (facts, "facts")]:
        values = {name: figures[kind] for name, figures in recall.items()}
        bars(axes, f"Evidence recall@10, LoCoMo {kind}", values, "{:.3f}", (0, 1))
    for axes, title, row in [(in_use, "in use", "In use: {}"), (vacuumed, "vacuumed", "{} at 100,000")]:
        values = {name: speed[row.format(name)][0] for name in COLOURS if row.format(name) in speed}
        bars(axes, f"Search p50, 100,000 {title} (log)", values, "{:,.1f} ms", (1, 50_000), "log")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "factkeep"}):
        figure.savefig(arguments.output, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()

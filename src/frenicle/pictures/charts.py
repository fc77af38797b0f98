"""A bar chart of counts, by sum or by size."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any, BinaryIO

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from frenicle.pictures import canvas
from frenicle.pictures.markup import BLUE, printable

MAX_LABELLED = 25
MAX_BARS = 200
"""More than this are drawn as one filled outline."""


def histogram(
    file: BinaryIO,
    format: str,
    title: str,
    names: tuple[str, str],
    points: Sequence[tuple[Any, Any]],
) -> None:
    """Draw the bars. Whole sums stand at their own places, so one with no square leaves a gap."""
    points = [(key, count) for key, count in points if not isinstance(count, str | None)]
    keys, counts = [key for key, _ in points], [count for _, count in points]
    scaled = len(keys) > 1 and all(isinstance(key, int) and abs(key) < 10**12 for key in keys)
    step = math.gcd(*(key - keys[0] for key in keys)) if scaled else 1
    places = keys if scaled else list(range(len(keys)))
    with canvas.styled():
        figure = Figure(figsize=(6.4, 3.6), layout="constrained")
        axes = figure.add_subplot()
        heights = [float(min(count, 1e300)) for count in counts]
        if len(places) > MAX_BARS:
            axes.fill_between(places, heights, step="mid", color=BLUE)
            axes.set_ylim(0, 1.1 * max(1, *heights))
        else:
            bars = axes.bar(places, heights, 0.8 * step, color=BLUE, ec=BLUE, lw=0.3)
        axes.margins(y=0.1)
        if not any(heights):
            axes.set_ylim(0, 1)
        if not scaled and max(counts, default=0) > 1000 * min(filter(None, counts), default=1):
            axes.set_yscale("log")
            axes.set_ylim(bottom=0.5)
            axes.minorticks_off()
        else:
            axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.yaxis.set_major_formatter("{x:,.0f}" if max(heights, default=0) < 1e12 else "{x:.3g}")
        slots = (max(places) - min(places)) // step + 1 if places else 1
        if slots <= MAX_LABELLED or not scaled:
            every = len(keys) // MAX_LABELLED + 1
            ticks = [printable(str(key)) for key in keys[::every]]
            crowded = min(slots, MAX_LABELLED) * (max(map(len, ticks), default=0) + 1) > 60
            axes.set_xticks(places[::every], ticks, rotation=90 if crowded else 0)
        labels = [f"{count:,}" if isinstance(count, int) else str(count) for count in counts]
        if slots * (max(map(len, labels), default=0) + 1) <= 80:
            axes.bar_label(bars, labels, fontsize=8, padding=2)
        if slots < 4:
            axes.margins(x=1.5 / slots)
        axes.set(xlabel=printable(names[0]), ylabel=printable(names[1]))
        axes.set_title(textwrap.fill(printable(title), 55), weight="bold")
        axes.spines[["top", "right"]].set_visible(False)
        canvas.save(file, format, figure)

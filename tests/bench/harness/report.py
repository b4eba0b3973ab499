"""Prints results, and writes them as JSON and as a plot."""

import json
import os
import platform
import sys
import time
from pathlib import Path
from typing import Any

from .load import Figures

# Figures by the caller's share, and then by the engine's name.
Results = dict[int, dict[str, Figures]]

OURS = "Lantai"
COLOURS = ["#0f766e", "#94a3b8", "#475569"]


def progress(message: str) -> None:
    print(time.strftime("%H:%M:%S"), message, file=sys.stderr, flush=True)


def table(rows: dict[str, Figures]) -> None:
    print(f"\n{'':36}{'a second':>10}{'range':>18}{'p50 ms':>9}{'p99 ms':>9}{'CPU ms':>9}{'MB':>8}")
    for name, row in rows.items():
        spread = f"{row['least_per_second']:,.0f} to {row['most_per_second']:,.0f}"
        times = "".join(f"{row[column]:9.2f}" for column in ("p50_ms", "p99_ms", "cpu_ms"))
        memory = f"{row['resident_mb']:8,.0f}" if "resident_mb" in row else ""
        print(f"{name:36}{row['per_second']:10,.0f}{spread:>18}{times}{memory}", flush=True)


def by_share(results: Results) -> dict[str, Figures]:
    return {f"{share}% {name}": row for share, rows in results.items() for name, row in rows.items()}


def fastest_peer(rows: dict[str, Figures]) -> str:
    return max(rows.keys() - {OURS}, key=lambda name: rows[name]["per_second"])


def target(
    subject: str, value: float, least: float | None = None, most: float | None = None
) -> dict[str, Any]:
    met = (least is None or value >= least) and (most is None or value <= most)
    bound = f"at most {most}" if least is None else f"at least {least}"
    print(f"{subject}: {value:.3f} ({bound}: {'met' if met else 'MISSED'})")
    return {"subject": subject, "value": value, "target": bound, "met": met}


def save(folder: Path, part: str, content: dict[str, Any]) -> None:
    machine = {"cores": os.cpu_count(), "architecture": platform.machine()}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{part}.json").write_text(json.dumps(machine | content, indent=2) + "\n")
    progress(f"wrote {folder / part}.json")


def plot(file: Path, title: str, results: Results) -> None:
    # Imported here, so that the commands without a plot need nothing installed.
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 3.6), layout="constrained")
    figure.suptitle(title)
    names = list(next(iter(results.values())))
    panels = [("per_second", "Searches a second", "{:,.0f}"), ("p99_ms", "p99, ms", "{:.1f}")]
    for axes, (column, label, form) in zip(figure.subplots(1, 2), panels, strict=True):
        for offset, (name, colour) in enumerate(zip(names, COLOURS, strict=False)):
            places = [place + (offset - (len(names) - 1) / 2) * 0.28 for place in range(len(results))]
            bars = axes.bar(places, [rows[name][column] for rows in results.values()], 0.28, color=colour)
            axes.bar_label(bars, fmt=form, fontsize=8)
        axes.set_xticks(range(len(results)), [f"{share}%" for share in results])
        axes.set(xlabel="Share of the spaces that the caller may read", ylabel=label)
        axes.spines[["top", "right"]].set_visible(False)
    figure.legend(
        figure.axes[0].containers, names, loc="outside lower center", ncols=len(names), frameon=False
    )
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": title}):
        figure.savefig(file, metadata={"Date": None, "Creator": None})

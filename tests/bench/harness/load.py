"""Times a server with wrk, since a client in Python would be slower than the servers."""

import json
import os
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from server import HOST

from . import install, process
from .engine import Engine

CLIENTS = 8
# Even the strictest engine finds something for more than this share, for the narrowest caller.
LEAST_FOUND = 0.3

Figures = dict[str, float]


def figures(milliseconds: list[float], seconds: float, cpu_seconds: float) -> Figures:
    if len(milliseconds) < 2:
        raise SystemExit("too few requests were answered to time them: raise --seconds")
    cuts = statistics.quantiles(milliseconds, n=100, method="inclusive")
    return {
        "per_second": len(milliseconds) / seconds,
        "p50_ms": cuts[49],
        "p99_ms": cuts[98],
        "cpu_ms": cpu_seconds * 1000 / len(milliseconds),
    }


def medians(runs: list[Figures]) -> Figures:
    rates = [run["per_second"] for run in runs]
    middle = {name: statistics.median(run[name] for run in runs) for name in runs[0]}
    return middle | {"least_per_second": min(rates), "most_per_second": max(rates)}


def measured(histogram: dict[int, int], interval: int) -> list[float]:
    """Removes the samples that wrk invents: for each slow one, another at every `interval` below it."""
    return [
        microseconds / 1000
        for microseconds, count in histogram.items()
        for _ in range(count - (histogram.get(microseconds + interval, 0) if microseconds > interval else 0))
    ]


def rotated(queries: list[str], turn: int, turns: int) -> list[str]:
    """A slow engine gets through only part of the list in a turn, so each turn starts elsewhere."""
    start = len(queries) * turn // turns
    return queries[start:] + queries[:start]


@dataclass(frozen=True)
class Load:
    programs: Path
    seconds: int
    rounds: int
    clients: int = CLIENTS

    def run(self, engine: Engine, share: int, queries: list[str], seconds: int | None = None) -> Figures:
        folder = install.debian(self.programs / "wrk", ["wrk", "libluajit-5.1-2", "libluajit-5.1-common"])
        variables = os.environ | {"LD_LIBRARY_PATH": str(next(folder.rglob("libluajit*.so.*")).parent)}
        with tempfile.NamedTemporaryFile() as file:
            file.write(b"\0".join(engine.request(share, query).wire(engine.port) for query in queries))
            file.flush()
            command = [
                *(
                    str(folder / "usr/bin/wrk"),
                    "--threads=1",
                    f"--connections={self.clients}",
                    "--timeout=30",
                ),
                *(f"--duration={seconds or self.seconds}", f"--script={Path(__file__).with_suffix('.lua')}"),
                *(f"http://{HOST}:{engine.port}", "--", file.name, engine.marker),
            ]
            before = process.cpu_seconds(engine.pid)
            result = json.loads(subprocess.check_output(command, env=variables).splitlines()[-1])
            cpu = process.cpu_seconds(engine.pid) - before
        requests, found = result["requests"], result["found"]
        if result["failed"] or requests < self.clients or found < requests * LEAST_FOUND:
            raise SystemExit(
                f"{engine.name} gave {requests} replies, {found} with hits, {result['failed']} errors"
            )
        milliseconds = measured(
            dict(result["histogram"]), result["microseconds"] // (requests // self.clients)
        )
        if len(milliseconds) != requests:
            raise SystemExit(f"wrk counted {requests} replies, but {len(milliseconds)} were timed")
        timing = figures(milliseconds, result["microseconds"] / 1e6, cpu)
        return timing | process.memory_mb(engine.pid) | {"found": found / requests}

    def repeat(self, engine: Engine, share: int, queries: list[str]) -> Figures:
        turns = range(self.rounds)
        return medians([self.run(engine, share, rotated(queries, turn, self.rounds)) for turn in turns])

#!/usr/bin/env python3
"""Times Lantai against other search servers on real text, and as its data grows.

It runs on Debian with micromamba, and installs what else it needs under the cache folder.
"""

import argparse
import os
import signal
import sys
from pathlib import Path

from harness import growth, install, keywords, tuning
from harness.corpus import SHARES
from harness.load import CLIENTS, Load
from harness.options import Options

LIBRARIES = ["lancedb==0.42.1", "matplotlib", "numpy", "psycopg[binary]"]


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def parse() -> argparse.Namespace:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--binary", default="lantai", help="the lantai binary to start")
    common.add_argument("--cache", type=Path, required=True, help="keeps the corpus and its vectors")
    common.add_argument("--programs", type=Path, help="keeps the peers, if not the cache")
    common.add_argument("--output", type=Path, help="gets the JSON and the plots, if not the cache")
    common.add_argument("--passages", type=positive, default=250_000, help="the least number to load")
    common.add_argument("--clients", type=positive, default=CLIENTS)
    common.add_argument("--seconds", type=positive, default=2, help="the length of a timed run")
    common.add_argument("--rounds", type=positive, default=5, help="how many runs a median is of")
    common.add_argument("--warm-up", type=positive, default=2, help="the length of a run that warms up")
    vector = argparse.ArgumentParser(add_help=False)
    vector.add_argument("--vectors", type=positive, default=50_000, help="how many passages get one")
    vector.add_argument(
        "--model", default="sentence-transformers/all-MiniLM-L6-v2", help="a name or a folder"
    )
    vector.add_argument("--encoder", type=Path, help="a Python that already has sentence-transformers")
    larger = argparse.ArgumentParser(add_help=False)
    larger.add_argument("--copies", type=positive, default=10, help="how many times the corpus to load")

    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_subparsers(dest="command", required=True).add_parser
    add("all", parents=[common, vector, larger], help="the next three in turn")
    add("keyword", parents=[common], help="against OpenSearch and Meilisearch")
    add("vector", parents=[common, vector], help="against pgvector and LanceDB")
    add("growth", parents=[common, larger], help="Lantai alone: more data, changes, groups and MCP")
    fill = add("fill", parents=[common], help="load a data folder and keep it")
    fill.add_argument("--data", type=Path, required=True, help="a new folder")
    drive = add("drive", parents=[common], help="time a running server on a filled folder")
    drive.add_argument("--data", type=Path, required=True)
    drive.add_argument(
        "--pid", type=positive, required=True, help="the server's, for its CPU time and memory"
    )
    drive.add_argument("--port", type=positive, required=True, help="the server's, on loopback")
    drive.add_argument("--shares", type=int, nargs="+", choices=SHARES, default=list(SHARES))
    drive.add_argument("--mcp", action="store_true", help="rather than REST")
    return parser.parse_args()


def main() -> None:
    arguments = parse()
    command, cache = arguments.command, arguments.cache.resolve()
    programs = (arguments.programs or cache).resolve()
    load = Load(programs, arguments.seconds, arguments.rounds, arguments.clients)
    output = arguments.output or cache / "results"
    options = Options(arguments.binary, cache, programs, output, load, arguments.passages, arguments.warm_up)
    if command in {"all", "keyword", "vector"}:
        python = install.python(programs / "python", LIBRARIES)
        if Path(sys.prefix) != python.parent.parent:
            os.execv(python, [str(python), *sys.argv])
    # Unwinding ends the servers, which would otherwise stay behind, paused.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))

    if command == "fill":
        tuning.fill(options, arguments.data)
    if command == "drive":
        tuning.drive(options, arguments.data, arguments.pid, arguments.port, arguments.shares, arguments.mcp)
    if command in {"all", "keyword"}:
        keywords.run(options)
    if command in {"all", "vector"}:
        # It needs the libraries, which are there only by now.
        from harness import vectors

        vectors.run(options, arguments.vectors, arguments.model, arguments.encoder)
    if command in {"all", "growth"}:
        growth.run(options, arguments.copies)


if __name__ == "__main__":
    main()

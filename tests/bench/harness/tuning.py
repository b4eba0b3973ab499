"""Keeps a loaded data folder, and times a server that someone else started on it, as under a profiler."""

import json
from pathlib import Path

from server import serve

from . import corpus, lantai, report
from .keywords import known, verify
from .options import Options

KEYS = "bench-keys.json"


def fill(options: Options, data: Path) -> None:
    if data.exists():
        raise SystemExit(f"{data} exists: name a new folder")
    pages = corpus.load(options.cache, options.passages)
    with serve(options.binary, keep=data) as server:
        readers = lantai.set_up(server).keys
        seconds = lantai.ingest(server, pages)
        count = lantai.check_count(server, corpus.count(pages))
    (data / KEYS).write_text(json.dumps({"admin": server.admin_key, "readers": readers}, indent=2))
    print(f"{count:,} passages searchable after {seconds:.1f} s; the keys are in {data / KEYS}")


def drive(options: Options, data: Path, pid: int, port: int, shares: list[int], mcp: bool) -> None:
    keys = {int(share): key for share, key in json.loads((data / KEYS).read_text())["readers"].items()}
    engine = (lantai.Mcp if mcp else lantai.Lantai)(pid, port, keys)
    pages = corpus.load(options.cache, options.passages)
    queries, passages = corpus.queries(pages), known(pages)
    rows = {}
    for share in shares:
        verify(engine, share, queries, passages)
        rows[f"{share}% {engine.name}"] = options.load.repeat(engine, share, queries)
    report.table(rows)

"""LanceDB, which is a library: its clients are tasks in this process, and pay for no network."""

import asyncio
import itertools
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import lancedb
import pyarrow
from lancedb.index import Bitmap, HnswSq, IvfSq

from .corpus import SHARES
from .engine import HITS, Hit
from .load import Figures, Load, figures
from .nearest import Problem, Searcher

PARTITIONS = 64
NPROBES = (8, 16, 24, 32, 48, PARTITIONS)
EF = (20, 40, 80, 120, 160, 240, 320, 640)
# Quantised distances alone fall short of the recall.
REFINE = 2


@dataclass
class Lance:
    runner: asyncio.Runner
    problem: Problem
    graph: Any
    lists: Any

    def version(self) -> str:
        return str(lancedb.__version__)

    def ladders(self, share: int) -> list[list[Searcher]]:
        return [
            [Query(self, share, self.graph, "IVF_HNSW_SQ", ef=ef, refine_factor=REFINE) for ef in EF],
            [
                Query(self, share, self.lists, "IVF_SQ", nprobes=count, refine_factor=REFINE)
                for count in NPROBES
            ],
            [Query(self, share, self.lists, "flat")],
        ]


class Query(Searcher):
    def __init__(self, lance: Lance, share: int, table: Any, index: str, **settings: int) -> None:
        self.lance, self.share, self.table, self.settings = lance, share, table, settings
        self.setting = ", ".join([index, *(f"{name} {value}" for name, value in settings.items())])
        self.filter = f"space IN {tuple(SHARES[share])}"

    async def search(self, vector: Any) -> Any:
        query = self.table.vector_search(vector).distance_type("dot").where(self.filter).limit(HITS)
        for name, value in self.settings.items():
            query = getattr(query, name)(value)
        if not self.settings:
            query = query.bypass_vector_index()
        return await query.select(["space", "text", "_distance"]).to_arrow()

    def search_all(self) -> Iterator[list[Hit]]:
        for vector in self.lance.problem.query_vectors:
            rows = self.lance.runner.run(self.search(vector)).to_pylist()
            yield [Hit(row["space"], row["text"]) for row in rows]

    def time(self, load: Load) -> Figures:
        vectors = itertools.cycle(self.lance.problem.query_vectors)
        milliseconds: list[float] = []

        async def client() -> None:
            while (sent := time.perf_counter()) < started + load.seconds:
                if not (await self.search(next(vectors))).num_rows:
                    raise SystemExit("LanceDB found nothing")
                milliseconds.append((time.perf_counter() - sent) * 1000)

        async def clients() -> None:
            await asyncio.gather(*(client() for _ in range(load.clients)))

        started, before = time.perf_counter(), time.process_time()
        self.lance.runner.run(clients())
        return figures(milliseconds, time.perf_counter() - started, time.process_time() - before)


async def create(folder: str, name: str, problem: Problem, index: object) -> Any:
    columns = {
        "space": [passage.space for passage in problem.passages],
        "text": [passage.text for passage in problem.passages],
        "vector": pyarrow.FixedSizeListArray.from_arrays(problem.vectors.ravel(), problem.vectors.shape[1]),
    }
    database = await lancedb.connect_async(folder)
    table = await database.create_table(name, pyarrow.table(columns).sort_by("space"))
    await table.create_index("space", config=Bitmap())
    await table.create_index("vector", config=index)
    return table


@contextmanager
def lance(problem: Problem) -> Iterator[Lance]:
    indexes = {
        "graph": HnswSq(distance_type="dot", num_partitions=1),
        "lists": IvfSq(distance_type="dot", num_partitions=PARTITIONS),
    }
    with tempfile.TemporaryDirectory(prefix="lantai-bench-") as folder, asyncio.Runner() as runner:
        graph, lists = (runner.run(create(folder, name, problem, index)) for name, index in indexes.items())
        yield Lance(runner, problem, graph, lists)

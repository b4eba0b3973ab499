"""The vector search problem, its exact answers, and the choice of a peer's fastest setting."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .corpus import SHARES
from .embeddings import Vectors
from .engine import HITS, Hit, check
from .load import Figures, Load
from .report import progress

LEAST_RECALL = 0.99
# Sums in another order differ by this much, and such a tie may go either way.
TIE = 1e-6


@dataclass
class Problem:
    passages: list[Hit]
    vectors: Vectors
    queries: list[str]
    query_vectors: Vectors

    @cached_property
    def numbers(self) -> dict[Hit, int]:
        return {passage: number for number, passage in enumerate(self.passages)}

    @cached_property
    def nearest(self) -> dict[int, list[set[int]]]:
        """For each share and query, the ten nearest passages and any that tie with the tenth."""
        scores = self.query_vectors @ self.vectors.T
        found = {}
        for share, spaces in SHARES.items():
            permitted = np.isin([passage.space for passage in self.passages], spaces)
            if permitted.sum() < HITS:
                raise SystemExit(f"the caller who reads {share}% has too few passages: raise --vectors")
            rows = np.where(permitted, scores, -np.inf)
            found[share] = [set(np.flatnonzero(row >= np.partition(row, -HITS)[-HITS] - TIE)) for row in rows]
        return found

    def recall(self, name: str, share: int, replies: list[list[Hit]]) -> float:
        check(name, share, replies, set(self.numbers))
        right = sum(
            len({self.numbers.get(Hit(hit.space, hit.text.strip()), -1) for hit in reply[:HITS]} & nearest)
            for reply, nearest in zip(replies, self.nearest[share], strict=True)
        )
        return right / (len(replies) * HITS)


class Searcher(ABC):
    """An engine with one setting, for one caller."""

    share: int
    setting: str

    @abstractmethod
    def search_all(self) -> Iterator[list[Hit]]:
        """The hits for each query."""

    @abstractmethod
    def time(self, load: Load) -> Figures: ...


def timed(searcher: Searcher, most_seconds: float) -> tuple[list[list[Hit]], float]:
    """The replies and the seconds that they took, giving up once that is too many."""
    replies, started = [], time.perf_counter()
    for reply in searcher.search_all():
        replies.append(reply)
        if time.perf_counter() - started > most_seconds:
            break
    return replies, time.perf_counter() - started


def fastest(problem: Problem, name: str, ladders: list[list[Searcher]]) -> tuple[Searcher, float]:
    """The fastest that has enough recall, and its recall. Each ladder goes from quick to thorough."""
    best, least_seconds = None, float("inf")
    for ladder in ladders:
        for searcher in ladder:
            replies, seconds = timed(searcher, least_seconds)
            if seconds > least_seconds:
                progress(f"{name} at {searcher.share}%, {searcher.setting}: slower")
                break
            recall = problem.recall(name, searcher.share, replies)
            each = f"{seconds * 1000 / len(replies):.2f} ms"
            progress(f"{name} at {searcher.share}%, {searcher.setting}: recall {recall:.3f}, {each}")
            if recall >= LEAST_RECALL:
                best, least_seconds = (searcher, recall), seconds
                break
    if best is None:
        raise SystemExit(f"no setting of {name} reached a recall of {LEAST_RECALL}")
    return best

"""Filtered vector search, against pgvector and LanceDB."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from server import serve

from . import corpus, embeddings, install, lantai, report
from .corpus import SHARES, SPACES, Page
from .embeddings import Encoder, Endpoint
from .engine import Hit
from .lance import lance
from .load import Figures, Load, medians
from .nearest import LEAST_RECALL, Problem, Searcher, fastest
from .options import Options
from .pgvector import postgres
from .process import awake
from .report import OURS, Results, progress

QUERIES = 200
# Only a passage's opening is embedded, so those that open alike would share a vector.
OPENING_CHARACTERS = 32


@dataclass
class Numbered(lantai.Lantai):
    """Knows a hit by its path, since the text of a long passage comes as an excerpt."""

    passages: list[Hit] = field(default_factory=list)

    def hits(self, reply: Any) -> list[Hit]:
        return [self.passages[int(Path(hit["source"]["path"]).stem)] for hit in reply["results"]]


@dataclass
class Meaning(Searcher):
    engine: lantai.Lantai
    share: int
    queries: list[str]
    endpoint: Endpoint
    setting = "as shipped"

    def search_all(self) -> Iterator[list[Hit]]:
        with awake(self.engine.pid):
            yield from (self.engine.search(self.share, query) for query in self.queries)

    def time(self, load: Load) -> Figures:
        calls = self.endpoint.calls
        with awake(self.engine.pid):
            figures = load.run(self.engine, self.share, self.queries)
        if self.endpoint.calls > calls:
            raise SystemExit("Lantai asked for vectors while it was timed, which the peers need not do")
        return figures


def pose(options: Options, model: Encoder, count: int) -> Problem:
    pages = corpus.load(options.cache, options.passages)
    bodies = (corpus.body_of(passage) for page in pages for passage in page.passages)
    # An English model makes little of other scripts.
    texts = list({body[:OPENING_CHARACTERS].lower(): body for body in bodies if body.isascii()}.values())[
        :count
    ]
    if len(texts) < count:
        raise SystemExit(f"only {len(texts):,} passages are suitable: lower --vectors")
    queries = [query for query in corpus.queries(pages) if query.isascii()][:QUERIES]
    passages = [Hit(SPACES[number % len(SPACES)], text) for number, text in enumerate(texts)]
    return Problem(
        passages, model.cached(options.cache, texts), queries, model.cached(options.cache, queries)
    )


def start_lantai(stack: ExitStack, options: Options, model: Encoder, problem: Problem) -> list[Searcher]:
    texts = [passage.text for passage in problem.passages] + problem.queries
    known = dict(zip(texts, [*problem.vectors, *problem.query_vectors], strict=True))
    endpoint = stack.enter_context(embeddings.endpoint(model, known))
    settings = {"LANTAI_EMBEDDING_URL": endpoint.url, "LANTAI_EMBEDDING_MODEL": "cached"}
    server = stack.enter_context(serve(options.binary, settings))
    # Lantai gives one hit for a document, so each passage is a document.
    pages = [Page(hit.space, f"{number}.md", [hit.text]) for number, hit in enumerate(problem.passages)]
    with awake(server.pid):
        keys = lantai.set_up(server).keys
        lantai.ingest(server, pages)
        lantai.check_count(server, len(pages))
    if not endpoint.calls:
        raise SystemExit("Lantai asked the endpoint for no vectors")
    engine = Numbered(server.pid, server.port, keys, {"mode": "meaning"}, problem.passages)
    return [Meaning(engine, share, problem.queries, endpoint) for share in SHARES]


def race(load: Load, chosen: dict[int, dict[str, tuple[Searcher, float]]]) -> Results:
    runs: dict[tuple[int, str], list[Figures]] = {}
    for turn in range(load.rounds):
        progress(f"round {turn + 1} of {load.rounds}")
        for share, searchers in chosen.items():
            names = list(searchers)
            for name in names[turn % len(names) :] + names[: turn % len(names)]:
                searcher, recall = searchers[name]
                runs.setdefault((share, name), []).append(searcher.time(load) | {"recall": recall})
    return {share: {name: medians(runs[share, name]) for name in chosen[share]} for share in chosen}


def run(options: Options, count: int, model_name: str, python: Path | None) -> None:
    python = python or install.python(options.programs / "encoder", ["sentence-transformers"])
    chosen: dict[int, dict[str, tuple[Searcher, float]]] = {share: {} for share in SHARES}
    with ExitStack() as stack:
        model = stack.enter_context(embeddings.encoder(python, model_name))
        problem = pose(options, model, count)
        progress(f"loading {count:,} passages")
        for ours in start_lantai(stack, options, model, problem):
            chosen[ours.share][OURS] = ours, problem.recall(OURS, ours.share, list(ours.search_all()))
        progress("building the peers' indexes")
        server, library = (
            stack.enter_context(postgres(options.programs, problem)),
            stack.enter_context(lance(problem)),
        )
        versions = {"pgvector": server.version(), "LanceDB": library.version()}
        for share in SHARES:
            for name, ladders in (("pgvector", server.ladders(share)), ("LanceDB", library.ladders(share))):
                chosen[share][name] = fastest(problem, name, ladders)
        results = race(options.load, chosen)

    title = f"Filtered vector search: {count:,} passages, {options.load.clients} clients"
    print(f"\n{title}, {len(problem.queries)} queries, medians of {options.load.rounds} runs")
    report.table(report.by_share(results))
    settings = {share: {name: best.setting for name, (best, _) in chosen[share].items()} for share in SHARES}
    targets = []
    for share, rows in results.items():
        print()
        for name, row in rows.items():
            print(f"{name} at {share}%: recall {row['recall']:.3f} ({settings[share][name]})")
        peer = report.fastest_peer(rows)
        speed = rows[OURS]["per_second"] / rows[peer]["per_second"]
        targets.append(report.target(f"recall at {share}%", rows[OURS]["recall"], least=LEAST_RECALL))
        targets.append(report.target(f"throughput at {share}%, over {peer}'s", speed, least=2))
    content = {"passages": count, "model": Path(model_name).name, "versions": versions, "settings": settings}
    report.save(options.output, "vector", content | {"search": results, "targets": targets})
    report.plot(options.output / "vector.svg", title, results)

"""OpenSearch and Meilisearch, each holding the passages with their spaces."""

import time
from abc import abstractmethod
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from server import HOST, encode, free_port

from . import install, process
from .corpus import SHARES, Page
from .engine import HITS, Engine, Hit, Request, answers
from .load import CLIENTS

# Lucene's English list, which OpenSearch uses.
STOP_WORDS = """a an and are as at be but by for if in into is it no not of on or such that the their then
there these they this to was will with"""
ANALYSIS = {
    "filter": {"possessive": {"type": "stemmer", "language": "possessive_english"}},
    # The English analyzer, with pairs of characters for Chinese.
    "analyzer": {
        "default": {
            "tokenizer": "standard",
            "filter": ["possessive", "lowercase", "cjk_bigram", "stop", "porter_stem"],
        }
    },
}


def rows(pages: list[Page], size: int) -> list[list[dict[str, Any]]]:
    """The passages in batches."""
    pairs = ((page.space, text) for page in pages for text in page.passages)
    every = [{"id": number, "space": space, "text": text} for number, (space, text) in enumerate(pairs)]
    return [every[start : start + size] for start in range(0, len(every), size)]


@dataclass
class Peer(Engine):
    pid: int
    port: int

    def call(self, method: str, path: str, body: object = None) -> Any:
        return Request(path, b"" if body is None else encode(body), method=method).send(self.port)

    @abstractmethod
    def ingest(self, pages: list[Page]) -> float:
        """The seconds until all are searchable."""

    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def version(self) -> str: ...


class OpenSearch(Peer):
    name = "OpenSearch"
    marker = '"_source"'

    def ingest(self, pages: list[Page]) -> float:
        settings = {
            "number_of_shards": 1,
            "number_of_replicas": 0,
            "refresh_interval": -1,
            "analysis": ANALYSIS,
        }
        fields = {"space": {"type": "keyword"}, "text": {"type": "text"}}
        self.call(
            "PUT", "/passages", {"settings": settings, "mappings": {"dynamic": False, "properties": fields}}
        )
        bodies = [
            b"".join(b'{"index":{}}\n%s\n' % encode(row) for row in batch) for batch in rows(pages, 5000)
        ]
        requests = [Request("/passages/_bulk?filter_path=errors", body) for body in bodies]
        started = time.perf_counter()
        with ThreadPoolExecutor(CLIENTS) as pool:
            if any(reply["errors"] for reply in pool.map(lambda request: request.send(self.port), requests)):
                raise SystemExit("OpenSearch refused some passages")
        self.call("POST", "/passages/_refresh")
        seconds = time.perf_counter() - started
        self.call("POST", "/passages/_forcemerge?max_num_segments=1")
        self.call("POST", "/passages/_refresh")
        return seconds

    def count(self) -> int:
        return int(self.call("GET", "/passages/_count")["count"])

    def version(self) -> str:
        return str(self.call("GET", "/")["version"]["number"])

    def request(self, share: int, query: str) -> Request:
        clauses = {"must": {"match": {"text": query}}, "filter": {"terms": {"space": SHARES[share]}}}
        body = {"size": HITS, "track_total_hits": False, "query": {"bool": clauses}}
        return Request("/passages/_search", encode(body))

    def hits(self, reply: Any) -> list[Hit]:
        return [Hit(hit["_source"]["space"], hit["_source"]["text"]) for hit in reply["hits"]["hits"]]


class Meilisearch(Peer):
    name = "Meilisearch"
    marker = '"hits":[{'

    def finish(self, tasks: list[Any]) -> None:
        for task in tasks:
            path = f"/tasks/{task['taskUid']}"
            while (state := self.call("GET", path))["status"] in {"enqueued", "processing"}:
                time.sleep(0.1)
            if state["status"] != "succeeded":
                raise SystemExit(f"a task of Meilisearch's failed: {state['error']}")

    def ingest(self, pages: list[Page]) -> float:
        settings = {
            "searchableAttributes": ["text"],
            "filterableAttributes": ["space"],
            "stopWords": STOP_WORDS.split(),
            # The queries have no typos, so looking for them would only slow it down.
            "typoTolerance": {"enabled": False},
        }
        self.finish([self.call("PATCH", "/indexes/passages/settings", settings)])
        # It indexes one large batch faster than several small ones.
        requests = [
            Request("/indexes/passages/documents?primaryKey=id", encode(batch))
            for batch in rows(pages, 500_000)
        ]
        started = time.perf_counter()
        self.finish([request.send(self.port) for request in requests])
        return time.perf_counter() - started

    def count(self) -> int:
        return int(self.call("GET", "/indexes/passages/stats")["numberOfDocuments"])

    def version(self) -> str:
        return str(self.call("GET", "/version")["pkgVersion"])

    def request(self, share: int, query: str) -> Request:
        body = {"q": query, "limit": HITS, "filter": f"space IN [{','.join(SHARES[share])}]"}
        return Request("/indexes/passages/search", encode(body))

    def hits(self, reply: Any) -> list[Hit]:
        return [Hit(hit["space"], hit["text"]) for hit in reply["hits"]]


@contextmanager
def opensearch(programs: Path) -> Iterator[Peer]:
    prefix = install.conda(programs / "opensearch", ["opensearch=3.5"])
    program = (prefix / "bin/opensearch").resolve()
    root = program.parent.parent
    (root / "plugins").mkdir(exist_ok=True)
    port = free_port()
    with process.home(program) as home:
        process.copy(root / "config", home / "config")
        # The shipped options log the collector's work into the program's own folder.
        options = home / "config/jvm.options"
        options.write_text(options.read_text().replace("logs/", f"{home}/"))
        settings = {
            "network.host": HOST,
            "http.port": port,
            "transport.port": free_port(),
            "discovery.type": "single-node",
            "path.data": home / "data",
            "path.logs": home / "logs",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        variables = {
            "OPENSEARCH_JAVA_HOME": str(prefix / "lib/jvm"),
            "OPENSEARCH_PATH_CONF": str(home / "config"),
            "OPENSEARCH_TMPDIR": str(home),
        }
        command = [str(program), *(f"-E{name}={value}" for name, value in settings.items())]
        with process.started(command, home, variables, lambda: answers(port, "/_cluster/health")) as pid:
            yield OpenSearch(pid, port)


@contextmanager
def meilisearch(programs: Path) -> Iterator[Peer]:
    program = install.conda(programs / "meilisearch", ["meilisearch=1.5"]) / "bin/meilisearch"
    port = free_port()
    options = [
        "--no-analytics",
        f"--http-addr={HOST}:{port}",
        "--log-level=WARN",
        "--http-payload-size-limit=1GB",
    ]
    with (
        process.home(program) as home,
        process.started([program, *options], home, {}, lambda: answers(port, "/health")) as pid,
    ):
        yield Meilisearch(pid, port)

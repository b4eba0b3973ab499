"""Loads Lantai, and asks it over REST and MCP."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from server import Client, Server, batches, encode

from .corpus import SHARES, SPACES, Page
from .engine import Engine, Hit, Request
from .load import CLIENTS

# Scrubbing can lengthen a passage until it is cut in two.
MOST_MISCOUNTED = 0.001


@dataclass
class Lantai(Engine):
    pid: int
    port: int
    keys: dict[int, str]
    options: dict[str, str] = field(default_factory=dict)
    name = "Lantai"
    marker = '"passage_id"'

    def request(self, share: int, query: str) -> Request:
        return Request("/api/v1/search", encode({"query": query, **self.options}), bearer(self.keys[share]))

    def hits(self, reply: Any) -> list[Hit]:
        return [Hit(hit["source"]["space"], hit["text"]) for hit in reply["results"]]


class Mcp(Lantai):
    name = "Lantai over MCP"

    def request(self, share: int, query: str) -> Request:
        call = {"name": "search", "arguments": {"query": query}}
        body = encode({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
        headers = {"Accept": "application/json, text/event-stream", "MCP-Protocol-Version": "2025-11-25"}
        return Request("/mcp", body, headers | bearer(self.keys[share]))

    def hits(self, reply: Any) -> list[Hit]:
        return super().hits(reply["result"]["structuredContent"])


def bearer(key: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"}


def create_user(admin: Client, name: str) -> tuple[str, str]:
    """An invented member, as a subject, and a key of theirs."""
    user = admin.call("POST", "/users", {"email": f"{name}@example.com", "name": name})["id"]
    key = admin.call("POST", f"/users/{user}/keys", {"name": "benchmark", "scopes": ["read"]})["key"]
    return f"user:{user}", key


def grant(admin: Client, space: str, subject: str) -> None:
    admin.call("PUT", f"/spaces/{space}/grants/{subject}", {"role": "viewer"})


def set_up(server: Server) -> Lantai:
    """Creates the spaces, and a reader for each share."""
    keys = {}
    with server.client(server.admin_key) as admin:
        for space in SPACES:
            admin.create_space(space)
        for share, spaces in SHARES.items():
            subject, keys[share] = create_user(admin, f"reader-{share}")
            for space in spaces:
                grant(admin, space, subject)
    return Lantai(server.pid, server.port, keys)


def ingest(server: Server, pages: list[Page]) -> float:
    """The seconds until all are searchable."""
    documents: dict[str, list[dict[str, str]]] = {}
    for page in pages:
        documents.setdefault(page.space, []).append({"path": page.path, "text": "\n\n".join(page.passages)})
    requests = [
        Request(
            f"/api/v1/spaces/{space}/documents?wait=true",
            encode({"documents": batch}),
            bearer(server.admin_key),
        )
        for space in documents
        for batch in batches(documents[space])
    ]
    started = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        replies = list(pool.map(lambda request: request.send(server.port), requests))
    seconds = time.perf_counter() - started
    for document in (document for reply in replies for document in reply["documents"]):
        if document["state"] != "ready":
            raise SystemExit(f"{document['path']} is {document['state']}, not ready")
    return seconds


def check_count(server: Server, expected: int) -> int:
    with server.client(server.admin_key) as admin:
        found: int = sum(
            item["passages"] for space in SPACES for item in admin.items(f"/spaces/{space}/documents")
        )
    if abs(found - expected) > expected * MOST_MISCOUNTED:
        raise SystemExit(f"Lantai cut {found:,} passages where the corpus has {expected:,}")
    return found

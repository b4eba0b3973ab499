"""Computes vectors once, and serves them to Lantai from an OpenAI-compatible endpoint on loopback."""

import hashlib
import json
import os
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import numpy as np
from server import HOST, encode

from .report import progress

# A matrix with a unit vector in each row.
Vectors = Any

BATCH = 5000
# The time goes by the token, and a search costs the same whatever a vector stands for.
MOST_TOKENS = 16


class Encoder:
    """The model, in a child process, since its libraries may be another interpreter's."""

    def __init__(self, child: subprocess.Popen[str], model: str) -> None:
        self._child, self._model, self._lock = child, model, threading.Lock()

    def embed(self, texts: list[str]) -> Vectors:
        assert self._child.stdin and self._child.stdout
        with self._lock:
            print(json.dumps(texts), file=self._child.stdin, flush=True)
            line = self._child.stdout.readline()
        if not line:
            raise SystemExit(f"sentence-transformers could not run {self._model}")
        return np.frombuffer(bytes.fromhex(line), np.float32).reshape(len(texts), -1)

    def cached(self, cache: Path, texts: list[str]) -> Vectors:
        digest = hashlib.sha256(encode([self._model, MOST_TOKENS, texts])).hexdigest()
        file = cache / f"vectors-{digest[:16]}.npy"
        if not file.exists():
            progress(f"embedding {len(texts):,} texts")
            parts = [self.embed(texts[start : start + BATCH]) for start in range(0, len(texts), BATCH)]
            np.save(file.with_suffix(".part.npy"), np.concatenate(parts))
            file.with_suffix(".part.npy").rename(file)
        return np.load(file)


@contextmanager
def encoder(python: Path, model: str) -> Iterator[Encoder]:
    # Without -P, the modules beside the script would hide libraries of the same names.
    command = [str(python), "-P", str(Path(__file__).with_name("encoder.py")), model, str(MOST_TOKENS)]
    variables = os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
    with subprocess.Popen(
        command, env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as child:
        try:
            yield Encoder(child, model)
        finally:
            child.kill()


class Endpoint(ThreadingHTTPServer):
    def __init__(self, model: Encoder, known: dict[str, Vectors]) -> None:
        super().__init__((HOST, 0), Handler)
        self.model, self.known, self.calls = model, known, 0
        self.url = f"http://{HOST}:{self.server_port}/v1"

    def vectors(self, texts: list[str]) -> list[list[float]]:
        self.calls += 1
        # Lantai's own probes, and passages that scrubbing has changed.
        if unknown := [text for text in texts if text not in self.known]:
            self.known.update(zip(unknown, self.model.embed(unknown), strict=True))
        return [self.known[text].tolist() for text in texts]


class Handler(BaseHTTPRequestHandler):
    server: Endpoint
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        vectors = self.server.vectors(request["input"])
        data = [
            {"object": "embedding", "index": index, "embedding": row} for index, row in enumerate(vectors)
        ]
        body = encode({"object": "list", "model": request["model"], "data": data})
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def endpoint(model: Encoder, known: dict[str, Vectors]) -> Iterator[Endpoint]:
    # Loading the model takes longer than Lantai would wait for a reply.
    model.embed(["ready"])
    with Endpoint(model, known) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()

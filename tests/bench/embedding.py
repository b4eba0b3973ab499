#!/usr/bin/env python3
"""Times Lantai's embedding beside sentence-transformers and ONNX Runtime, and checks that the vectors agree.

All run the same model on the same cores, and get the same scrubbed texts, cut at the same number of tokens.
Tokenising is timed too. Queries go one at a time. Passages go in batches of similar length, of whichever size
suits each peer best. The sides take turns, and each figure is the median of the rounds.

Build the program with `cargo build --release -p lantai-embed --example timed`, and run this with a Python that
has sentence-transformers and, for `--onnx`, onnxruntime.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import judged
import numpy

MAX_TOKENS = 512
BATCH_SIZES = (1, 8, 32)
LEAST_COSINE = 0.995
LANTAI, REFERENCE = "Lantai", "sentence-transformers"
KINDS = ("queries", "passages")


@dataclass
class Run:
    vectors: Any
    seconds: float
    cpu_seconds: float


Side = Callable[[str, list[str]], Run]
Encode = Callable[[str, list[str], int], Any]


class Lantai:
    def __init__(self, program: Path, model: Path) -> None:
        self.process = subprocess.Popen([program, model], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def ask(self, kind: str, texts: list[str]) -> Any:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(json.dumps({kind: texts}).encode() + b"\n")
        self.process.stdin.flush()
        if not (line := self.process.stdout.readline()):
            raise SystemExit("Lantai stopped")
        return json.loads(line)

    def model_cpu_seconds(self) -> float:
        """Leaves out the main thread, which scrubs and writes JSON."""
        threads = Path(f"/proc/{self.process.pid}/task").iterdir()
        workers = (thread for thread in threads if thread.name != str(self.process.pid))
        return sum(int((worker / "schedstat").read_text().split()[0]) for worker in workers) / 1e9

    def run(self, kind: str, texts: list[str]) -> Run:
        before = self.model_cpu_seconds()
        reply = self.ask(kind, texts)
        return Run(numpy.array(reply["vectors"]), reply["seconds"], self.model_cpu_seconds() - before)


def load_reference(folder: Path, threads: int) -> Any:
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(threads)
    model = SentenceTransformer(str(folder), device="cpu", local_files_only=True).float()
    model.max_seq_length = min(model.max_seq_length, MAX_TOKENS)
    return model


def prompt_of(model: Any, kind: str) -> str:
    names = ["query"] if kind == "queries" else ["document", "passage", "corpus"]
    return str(next(filter(None, map(model.prompts.get, [*names, model.default_prompt_name])), ""))


def encode_with_torch(model: Any, kind: str, texts: list[str], size: int) -> Any:
    prompt = prompt_of(model, kind) or None
    if kind == "queries":
        return numpy.array([model.encode(text, prompt=prompt) for text in texts])
    return model.encode(texts, prompt=prompt, batch_size=size)


def onnx_encoder(file: Path, model: Any, threads: int) -> Encode:
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(str(file), options, providers=["CPUExecutionProvider"])
    tokenizer = Tokenizer.from_str(model.tokenizer.backend_tokenizer.to_str())
    tokenizer.enable_truncation(model.max_seq_length)
    tokenizer.enable_padding(pad_id=model.tokenizer.pad_token_id)
    fields = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}

    def encode_batch(texts: list[str]) -> Any:
        encodings = tokenizer.encode_batch_fast(texts)
        arrays = {name: numpy.array([getattr(e, field) for e in encodings]) for name, field in fields.items()}
        states = session.run(None, {given.name: arrays[given.name] for given in session.get_inputs()})[0]
        if model[1].pooling_mode_cls_token:
            return states[:, 0]
        return (states * arrays["attention_mask"][:, :, None].astype(states.dtype)).sum(axis=1)

    def encode(kind: str, texts: list[str], size: int) -> Any:
        prompt = prompt_of(model, kind)
        order = numpy.argsort([len(text) for text in texts])
        ordered = [(prompt + texts[place]).strip() for place in order]
        batches = [encode_batch(ordered[start : start + size]) for start in range(0, len(texts), size)]
        return numpy.concatenate(batches)[numpy.argsort(order)]

    return encode


def timed(encode: Encode, passage_batch: int, kind: str, texts: list[str]) -> Run:
    started, cpu_started = time.perf_counter(), time.process_time()
    vectors = encode(kind, texts, passage_batch if kind == "passages" else 1)
    seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    return Run(vectors / numpy.linalg.norm(vectors, axis=1, keepdims=True), seconds, cpu_seconds)


def at_its_best(encode: Encode, passages: list[str]) -> Side:
    timed(encode, 1, "passages", passages[:2])
    size = min(BATCH_SIZES, key=lambda size: timed(encode, size, "passages", passages).seconds)
    return partial(timed, encode, size)


def sample(folder: Path, queries: int, passages: int) -> dict[str, list[str]]:
    documents = [f"{d.get('title', '')}\n{d['text']}".strip() for d in judged.documents(folder)]
    pools = (list(judged.queries(folder).values()), queries), (documents, passages)
    chosen = [random.Random(0).sample(pool, min(count, len(pool))) for pool, count in pools]
    return dict(zip(KINDS, chosen, strict=True))


def compare(sides: dict[str, Side], kind: str, texts: list[str], rounds: int) -> bool:
    """Prints a row for each side, and tells whether Lantai's vectors are the reference's."""
    runs: dict[str, list[Run]] = {name: [] for name in sides}
    for side in sides.values():
        side(kind, texts[:4])
    for _ in range(rounds):
        for name, side in sides.items():
            # A peer's idle threads spin for a while, which would be charged to the next side.
            time.sleep(0.3)
            runs[name].append(side(kind, texts))

    each = 1000 / len(texts)
    wall = {name: statistics.median(run.seconds for run in runs[name]) * each for name in sides}
    cpu = {name: statistics.median(run.cpu_seconds for run in runs[name]) * each for name in sides}
    cosines = {name: (runs[name][0].vectors * runs[REFERENCE][0].vectors).sum(axis=1) for name in sides}
    print(f"\n| {len(texts)} {kind} | ms each | ÷ Lantai | CPU ms each | ÷ Lantai | Mean cosine | Least |")
    print("|---|---|---|---|---|---|---|")
    for name in sides:
        times = (f"{ms[name]:.2f} | {ms[name] / ms[LANTAI]:.2f}" for ms in (wall, cpu))
        print(f"| {name} | {' | '.join(times)} | {cosines[name].mean():.4f} | {cosines[name].min():.4f} |")
    return bool(cosines[LANTAI].min() >= LEAST_COSINE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", type=Path, help="the built example, target/release/examples/timed")
    parser.add_argument("model", type=Path, help="a sentence-transformers folder")
    parser.add_argument("set", type=Path, help="a judged set, for its texts")
    parser.add_argument("--onnx", type=Path, action="append", default=[], help="the same model; repeatable")
    parser.add_argument("--threads", type=int, help="by default, one for each core")
    parser.add_argument("--queries", type=int, default=100)
    parser.add_argument("--passages", type=int, default=128)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()

    # Lantai starts a thread for each core that it may use.
    cores = sorted(os.sched_getaffinity(0))[: args.threads]
    os.sched_setaffinity(0, cores)
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    lantai = Lantai(args.program, args.model)
    with lantai.process:
        chosen = sample(args.set, args.queries, args.passages)
        texts = {kind: lantai.ask(kind, chosen[kind])["texts"] for kind in KINDS}
        model = load_reference(args.model, len(cores))
        peers: dict[str, Encode] = {REFERENCE: partial(encode_with_torch, model)}
        peers |= {f"ONNX Runtime, {file.name}": onnx_encoder(file, model, len(cores)) for file in args.onnx}
        sides: dict[str, Side] = {LANTAI: lantai.run}
        sides |= {name: at_its_best(encode, texts["passages"]) for name, encode in peers.items()}
        print(f"{args.model.name} on {args.set.name}; threads: {len(cores)}; tokens: {model.max_seq_length}")
        agreements = [compare(sides, kind, texts[kind], args.rounds) for kind in KINDS]
    if not all(agreements):
        raise SystemExit(f"a vector's cosine to the reference is below {LEAST_COSINE}")


if __name__ == "__main__":
    main()

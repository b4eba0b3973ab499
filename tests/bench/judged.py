"""Reads a judged set in the BEIR layout: `corpus.jsonl`, `queries.jsonl` and `qrels.tsv`."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from server import Document


def find(folder: Path, *names: str) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)


def is_set(folder: Path) -> bool:
    return find(folder, "corpus.jsonl", "corpus.jsonl.gz") is not None


def lines(folder: Path, *names: str) -> Iterator[str]:
    path = find(folder, *names)
    if path is None:
        raise SystemExit(f"{folder} has no {' or '.join(names)}")
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig") as file:
        yield from (line for line in file if line.strip())


def records(folder: Path, name: str) -> Iterator[Any]:
    return map(json.loads, lines(folder, f"{name}.jsonl", f"{name}.jsonl.gz"))


def variants(folder: Path, name: str) -> list[str]:
    """Such as `corpus` and `corpus-en`, which share their ids."""
    return sorted(file.name.split(".")[0] for file in folder.glob(f"{name}*.jsonl*"))


def path_of(identifier: object) -> str:
    return f"{identifier}.md"


def documents(folder: Path, name: str = "corpus") -> Iterator[Document]:
    for record in records(folder, name):
        title = {"title": record["title"]} if record.get("title") else {}
        yield {"path": path_of(record["_id"]), "text": record["text"], **title}


def queries(folder: Path, name: str = "queries") -> dict[str, str]:
    return {str(record["_id"]): record["text"] for record in records(folder, name)}


def judgments(folder: Path, part: str = "test") -> dict[str, dict[str, int]]:
    """For each query that has relevant documents, their grades by path."""
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    flat = "qrels.tsv" if part == "test" else f"qrels-{part}.tsv"
    for line in lines(folder, flat, f"qrels/{part}.tsv"):
        query, document, grade = line.strip().split("\t")
        if grade.isdigit() and int(grade) > 0:
            grades[query][path_of(document)] = int(grade)
    return dict(grades)

"""Real passages and queries, from the pages of Debian's documentation packages."""

import html
import json
import random
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from . import install

PACKAGES = [
    *("debian-reference-zh-cn", "libreoffice-help-zh-cn", "libreoffice-help-en-us", "linux-doc-6.1"),
    *("clang-14-doc", "cmake-doc", "erlang-doc", "git-doc", "llvm-14-doc", "neutron-doc", "nova-doc"),
    *("openjdk-17-doc", "postgresql-doc-15", "python3.11-doc", "python-astropy-doc", "python-django-doc"),
    *(
        "python-pandas-doc",
        "python-scipy-doc",
        "python-sklearn-doc",
        "python-sqlalchemy-doc",
        "python-sympy-doc",
    ),
]
SPACES = [f"space-{number:03}" for number in range(200)]
# The spaces that a caller may read, by their percentage of all.
SHARES = {share: SPACES[:: 100 // share] for share in (1, 10, 100)}
QUERIES = 4000
# A passage ends with the paragraph that takes it past this.
ENOUGH_BYTES = 200
LEAST_BYTES = 60
# Under Lantai's 1,500 bytes, with room for what scrubbing adds.
MOST_BYTES = 1400
# Lantai gives one hit for a document, so a caller with two spaces needs many documents to get ten.
MOST_PASSAGES = 10
# Meilisearch ignores a query's further words.
MOST_WORDS = 10

BLOCK = re.compile(r'<(h[1-6]|p|pre|div(?= class="(?:block|para)"))\b[^>]*>(.*?)</\1>', re.DOTALL)
TAG = re.compile(r"<[^>]*>")
# Markdown would read these as the start of a list, a quotation, code or a heading.
MARKUP = re.compile(r"^(?:[\W_]|\d+[.)])+")
CHINESE = re.compile(r"[\u4e00-\u9fff]{4,16}")
SENTENCE = re.compile(r"\b[A-Z][a-z]+(?: [A-Za-z][a-z]*,?){3,}")


@dataclass(frozen=True)
class Page:
    space: str
    path: str
    # Each has its own heading, so that Lantai cuts the page into exactly these.
    passages: list[str]


def blocks(source: str) -> Iterator[tuple[bool, str]]:
    """Each heading or paragraph on one line, and whether it is a heading."""
    for name, inner in BLOCK.findall(source):
        text = MARKUP.sub("", " ".join(html.unescape(TAG.sub("", inner)).split()))
        if text:
            yield name[0] == "h", text


def passages(source: str, seen: set[str]) -> Iterator[str]:
    heading, body = "", ""
    for is_heading, text in [*blocks(source), (True, "")]:
        if not is_heading:
            # Navigation, footers and inherited descriptions repeat from page to page.
            if text in seen:
                continue
            seen.add(text)
            body = f"{body} {text}".lstrip()
        encoded = body.encode()
        if is_heading or len(encoded) >= ENOUGH_BYTES:
            if heading and len(encoded) >= LEAST_BYTES:
                yield f"## {heading}\n\n{encoded[:MOST_BYTES].decode(errors='ignore').rstrip()}"
            body = ""
        if is_heading:
            heading = text.rstrip("¶#\uf0c1 ")[:80].rstrip()


def body_of(passage: str) -> str:
    return passage.partition("\n\n")[2]


def build(cache: Path) -> list[Page]:
    seen: set[str] = set()
    bodies: set[str] = set()
    parts: list[tuple[str, list[str]]] = []
    for package in PACKAGES:
        folder = install.debian(cache / "packages" / package, [package])
        for number, file in enumerate(sorted(folder.rglob("*.html"))):
            # Those folders hold listings of source code.
            if file.is_symlink() or not file.is_file() or "_modules" in file.parts:
                continue
            found = []
            for passage in passages(file.read_text("utf-8", "ignore"), seen):
                if body_of(passage) not in bodies:
                    bodies.add(body_of(passage))
                    found.append(passage)
            for start in range(0, len(found), MOST_PASSAGES):
                parts.append((f"{package}/{number}-{start}.md", found[start : start + MOST_PASSAGES]))
    shutil.rmtree(cache / "packages")
    random.Random(1).shuffle(parts)
    return [Page(SPACES[number % len(SPACES)], *part) for number, part in enumerate(parts)]


def load(cache: Path, least: int) -> list[Page]:
    """The first pages that hold this many passages between them."""
    file = cache / "corpus.jsonl"
    if not file.exists():
        lines = [json.dumps(vars(page), ensure_ascii=False) + "\n" for page in build(cache)]
        file.with_suffix(".part").write_text("".join(lines), "utf-8")
        file.with_suffix(".part").rename(file)
    pages, total = [], 0
    with file.open(encoding="utf-8") as source:
        for line in source:
            pages.append(Page(**json.loads(line)))
            total += len(pages[-1].passages)
            if total >= least:
                return pages
    raise SystemExit(f"the corpus has only {total:,} passages: lower --passages")


def count(pages: list[Page]) -> int:
    return sum(len(page.passages) for page in pages)


def queries(pages: list[Page], wanted: int = QUERIES) -> list[str]:
    """Distinct headings and openings of sentences in turn, without the engines' various operators."""
    chance = random.Random(2)
    found: dict[str, None] = {}
    for _ in range(wanted * 20):
        heading, _, body = chance.choice(chance.choice(pages).passages).partition("\n\n")
        if len(found) % 2:
            match = CHINESE.search(body) or SENTENCE.search(body)
            text = match[0] if match else ""
        else:
            text = heading
        words = re.findall(r"[^\W\d]\w*", text)[:MOST_WORDS]
        if len(words) > 1 or CHINESE.search(text):
            found[" ".join(words)] = None
        if len(found) == wanted:
            break
    return list(found)

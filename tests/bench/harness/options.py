"""What the parts of the benchmark share from the command line."""

from dataclasses import dataclass
from pathlib import Path

from .load import Load


@dataclass(frozen=True)
class Options:
    binary: str
    cache: Path
    programs: Path
    output: Path
    load: Load
    passages: int
    warm_up: int

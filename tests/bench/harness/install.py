"""Installs programs and packages under the cache folder, each once."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path


def once(folder: Path, wanted: list[str], make: Callable[[], None]) -> Path:
    """Makes the folder afresh unless an earlier run finished making it from the same list."""
    stamp = folder / ".installed"
    if not stamp.exists() or stamp.read_text().split() != wanted:
        print(f"installing {' '.join(wanted)}", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        folder.parent.mkdir(parents=True, exist_ok=True)
        make()
        stamp.write_text(" ".join(wanted))
    return folder


def run(*command: str | Path, folder: Path | None = None) -> None:
    if not shutil.which(command[0]):
        raise SystemExit(f"the benchmark needs {command[0]}, which is not installed")
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)


def debian(folder: Path, packages: list[str]) -> Path:
    """Unpacks the packages rather than installing them, which needs no privileges."""

    def make() -> None:
        folder.mkdir()
        run("apt-get", "download", "-qq", *packages, folder=folder)
        for archive in sorted(folder.glob("*.deb")):
            run("dpkg-deb", "--extract", archive, folder)
            archive.unlink()

    return once(folder, packages, make)


def conda(folder: Path, packages: list[str]) -> Path:
    return once(
        folder,
        packages,
        lambda: run("micromamba", "create", "-qy", "-p", folder, "-c", "conda-forge", *packages),
    )


def python(folder: Path, packages: list[str]) -> Path:
    """The interpreter of a virtual environment that has the packages."""

    def make() -> None:
        run(sys.executable, "-m", "venv", folder)
        run(folder / "bin/pip", "install", "--quiet", "--no-compile", *packages)

    return once(folder, packages, make) / "bin/python"

"""Starts, pauses and observes the servers, on Linux."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

START_SECONDS = 180


def owner() -> dict[str, Any]:
    """Arguments for `subprocess`. OpenSearch and PostgreSQL do not run as root."""
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []} if os.getuid() == 0 else {}


@contextmanager
def home(program: Path) -> Iterator[Path]:
    """A temporary folder that belongs to the user who will run the program."""
    if subprocess.run(["test", "-x", program], check=False, **owner()).returncode:
        raise SystemExit(f"the peers run as nobody, who cannot reach {program}: choose another --programs")
    with tempfile.TemporaryDirectory(prefix="lantai-bench-") as folder:
        if owner():
            shutil.chown(folder, owner()["user"], owner()["group"])
        yield Path(folder)


def copy(source: Path, target: Path) -> None:
    """A copy that the peers' user may change."""
    subprocess.run(["cp", "-RL", source, target], check=True, **owner())


@contextmanager
def started(
    command: Sequence[str | Path],
    folder: Path,
    variables: dict[str, str],
    is_ready: Callable[[], bool],
    stop: signal.Signals = signal.SIGKILL,
) -> Iterator[int]:
    """The id of a process that answers."""
    log = folder / "output.log"
    variables = {"PATH": os.defpath, "HOME": str(folder), **variables}
    with (
        log.open("wb") as output,
        subprocess.Popen(
            command, cwd=folder, env=variables, stdout=output, stderr=output, **owner()
        ) as child,
    ):
        try:
            deadline = time.monotonic() + START_SECONDS
            while not is_ready():
                if child.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit(f"{command[0]} did not start:\n{log.read_text()[-3000:]}")
                time.sleep(0.2)
            yield child.pid
        finally:
            child.send_signal(stop)


@contextmanager
def awake(pid: int) -> Iterator[None]:
    """Pauses the process afterwards, so that its collector or compiler takes no time from another's turn."""
    os.kill(pid, signal.SIGCONT)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGSTOP)


def cpu_seconds(pid: int) -> float:
    """Of all its threads, and of its children that have ended."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def memory_mb(pid: int) -> dict[str, float]:
    """All that is resident, and the part of it that no file backs."""
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    fields = {"resident_mb": "VmRSS", "anonymous_mb": "RssAnon"}
    return {name: int(status[field].split()[0]) * 1024 / 1e6 for name, field in fields.items()}

"""PostgreSQL with pgvector, timed with pgbench."""

import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psycopg
from server import HOST, free_port

from . import install, process
from .corpus import SHARES
from .engine import HITS, Hit
from .load import Figures, Load, figures
from .nearest import Problem, Searcher

EF_SEARCH = (10, 20, 40, 60, 80, 120, 160, 240, 320, 500, 1000)
SETTINGS = {
    "listen_addresses": HOST,
    "unix_socket_directories": "",
    "shared_buffers": "1GB",
    "maintenance_work_mem": "1GB",
    "work_mem": "64MB",
    # The clients already fill every core.
    "max_parallel_workers_per_gather": "0",
    "jit": "off",
    "autovacuum": "off",
    "hnsw.iterative_scan": "relaxed_order",
    "hnsw.max_scan_tuples": "1000000",
}


@dataclass
class Postgres:
    programs: Path
    pid: int
    port: int
    problem: Problem

    def address(self, options: str = "") -> str:
        return f"host={HOST} port={self.port} user=bench dbname=postgres options='{options}'"

    def fill(self) -> None:
        problem = self.problem
        # Plain storage keeps a vector in its row.
        column = f"embedding vector({problem.vectors.shape[1]}) STORAGE PLAIN"
        with psycopg.connect(self.address(), autocommit=True) as connection, connection.cursor() as cursor:
            cursor.execute("CREATE EXTENSION vector")
            cursor.execute(f'CREATE TABLE passages (space text COLLATE "C", text text, {column})')
            cursor.execute(f"CREATE TABLE queries (id int PRIMARY KEY, {column})")
            with cursor.copy("COPY passages FROM STDIN") as copy:
                for passage, vector in zip(problem.passages, problem.vectors, strict=True):
                    copy.write_row((passage.space, passage.text, str(vector.tolist())))
            with cursor.copy("COPY queries FROM STDIN") as copy:
                for number, vector in enumerate(problem.query_vectors):
                    copy.write_row((number, str(vector.tolist())))
            cursor.execute("CREATE INDEX by_space ON passages (space)")
            cursor.execute("CLUSTER passages USING by_space")
            cursor.execute("CREATE INDEX ON passages USING hnsw (embedding vector_ip_ops)")
            cursor.execute("VACUUM ANALYZE")
            cursor.execute("CHECKPOINT")

    def version(self) -> str:
        with psycopg.connect(self.address()) as connection:
            rows = connection.execute("SELECT extversion FROM pg_extension WHERE extname = 'vector'")
            return (
                f"{rows.fetchall()[0][0]} on PostgreSQL {connection.info.parameter_status('server_version')}"
            )

    def ladders(self, share: int) -> list[list[Searcher]]:
        exact: list[Searcher] = [Scan(self, share, None)]
        graph: list[Searcher] = [Scan(self, share, ef_search) for ef_search in EF_SEARCH]
        return [exact, graph]


class Scan(Searcher):
    def __init__(self, server: Postgres, share: int, ef_search: int | None) -> None:
        self.server, self.share = server, share
        self.setting = f"HNSW, ef_search {ef_search}" if ef_search else "exact scan"
        # The planner would choose for itself: forbidding a sort forces the graph, and a sum rules it out.
        self.address = server.address(
            f"-c hnsw.ef_search={ef_search} -c enable_sort=off" if ef_search else ""
        )
        distance = "(embedding <#> (SELECT embedding FROM queries WHERE id = %s))" + (
            "" if ef_search else " + 0"
        )
        spaces = "'{" + ",".join(SHARES[share]) + "}'"
        self.query = (
            f"SELECT space, text FROM passages WHERE space = ANY({spaces}) ORDER BY {distance} LIMIT {HITS}"
        )

    def search_all(self) -> Iterator[list[Hit]]:
        with psycopg.connect(self.address, autocommit=True) as connection:
            for number in range(len(self.server.problem.queries)):
                yield [Hit(*row) for row in connection.execute(self.query, [number], prepare=True)]

    def time(self, load: Load) -> Figures:
        script = f"\\set id random(0, {len(self.server.problem.queries) - 1})\n{self.query % ':id'};\n"
        command = [
            *(
                str(self.server.programs / "pgbench"),
                "--no-vacuum",
                "--protocol=prepared",
                "--log",
                "--file=-",
            ),
            *(f"--client={load.clients}", f"--time={load.seconds}", "--random-seed=1", self.address),
        ]
        before = process.cpu_seconds(self.server.pid)
        with tempfile.TemporaryDirectory() as folder:
            result = subprocess.run(
                command, input=script, cwd=folder, text=True, capture_output=True, check=False
            )
            if result.returncode:
                raise SystemExit(f"pgbench failed: {result.stderr}")
            lines = [line.split() for log in Path(folder).iterdir() for line in log.read_text().splitlines()]
        # A backend's time is added to its parent's once it has ended.
        time.sleep(0.2)
        milliseconds = [int(line[2]) / 1000 for line in lines]
        ends = [int(line[4]) + int(line[5]) / 1e6 for line in lines]
        seconds = max(ends) - min(end - spent / 1000 for end, spent in zip(ends, milliseconds, strict=True))
        return figures(milliseconds, seconds, process.cpu_seconds(self.server.pid) - before)


@contextmanager
def postgres(programs: Path, problem: Problem) -> Iterator[Postgres]:
    folder = install.conda(programs / "pgvector", ["postgresql=18", "pgvector=0.8"]) / "bin"
    port = free_port()
    with process.home(folder / "postgres") as home:
        initdb = [
            str(folder / "initdb"),
            "-Ddata",
            "-Ubench",
            "-Atrust",
            "-EUTF8",
            "--no-locale",
            "--no-sync",
        ]
        subprocess.run(initdb, cwd=home, stdout=subprocess.DEVNULL, check=True, **process.owner())
        command = [
            str(folder / "postgres"),
            "-Ddata",
            f"-p{port}",
            *(f"-c{name}={value}" for name, value in SETTINGS.items()),
        ]
        probe = [str(folder / "pg_isready"), "-q", f"-h{HOST}", f"-p{port}", "-Ubench", "-dpostgres"]
        with process.started(command, home, {}, lambda: subprocess.call(probe) == 0, signal.SIGQUIT) as pid:
            server = Postgres(folder, pid, port, problem)
            server.fill()
            yield server

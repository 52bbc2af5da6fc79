"""A real, throwaway PostgreSQL server."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.app import free_port


@dataclass(frozen=True)
class Server:
    port: int
    password: str
    database: str = "postgres"

    def url(self, database="postgres"):
        """The superuser's URL."""
        return f"postgresql://postgres:{self.password}@127.0.0.1:{self.port}/{database}"

    def execute(self, sql):
        import psycopg

        with psycopg.connect(self.url(self.database), autocommit=True) as connection:
            connection.execute(sql)

    @contextmanager
    def outage(self, url):
        """One database drops its connections and takes no new ones, as during a restart."""
        name = url.rpartition("/")[2]
        self.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        self.execute(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'")
        try:
            yield
        finally:
            self.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


def _binaries():
    on_path = shutil.which("initdb")
    installed = sorted(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3])
    )
    if on_path or installed:
        return Path(on_path or installed[-1]).resolve().parent
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    return give_up("PostgreSQL's initdb is neither on PATH nor in /usr/lib/postgresql; install the server.")


@pytest.fixture(scope="session")
def postgres():
    binaries = _binaries()
    server = Server(free_port(), secrets.token_hex(12))
    # Not under pytest's own folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="postgres-") as folder:
        data, log, password = (Path(folder, name) for name in ("data", "log", "password"))
        password.write_text(server.password)
        account = {}
        if os.geteuid() == 0:  # PostgreSQL does not run as root
            import pwd

            nobody = pwd.getpwnam("nobody")
            account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (folder, password):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)

        def run(program, *arguments):
            command = [binaries / program, "-D", data, *arguments]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, **account)
            assert done.returncode == 0, done.stderr + (log.read_text() if log.exists() else "")

        run(
            "initdb",
            "-U",
            "postgres",
            "-A",
            "scram-sha-256",
            "--pwfile",
            password,
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        )
        options = f"-p {server.port} -h 127.0.0.1 -c unix_socket_directories='' -c fsync=off"
        run("pg_ctl", "-l", log, "-o", options, "-w", "start")
        try:
            yield server
        finally:
            run("pg_ctl", "-m", "immediate", "-w", "stop")


@pytest.fixture
def postgres_url(postgres):
    """The superuser's URL of a new, empty database."""
    name = f"test_{secrets.token_hex(6)}"
    postgres.execute(f"CREATE DATABASE {name}")
    yield postgres.url(name)
    postgres.execute(f"DROP DATABASE {name} WITH (FORCE)")

"""A real PostgreSQL server on loopback."""

import glob
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg

from tests.support.waiting import wait_for

PASSWORD = "swordfish"


def _programs():
    found = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default=None)  # noqa: PTH207
    assert found, "the tests need PostgreSQL; `make test` installs it"
    return Path(found).parent


class Postgres:
    """`address` needs no password. The user `guarded` has one."""

    def __init__(self):
        # It will not run as root, and another user cannot enter pytest's folders.
        self._user = "nobody" if os.geteuid() == 0 else None
        self._folder, self._databases = Path(tempfile.mkdtemp(prefix="postgres-")), count()
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._run("initdb", "--username=focused", "--encoding=UTF8", "--locale=C", "--no-sync")
        rules = "host all guarded 127.0.0.1/32 scram-sha-256\nhost all all 127.0.0.1/32 trust\n"
        (self._folder / "data" / "pg_hba.conf").write_text(rules)
        self.start()
        self._ask(f"CREATE USER guarded SUPERUSER PASSWORD '{PASSWORD}'")
        self.address = self._address("postgres")

    def new_database(self, options=""):
        name = f"test{next(self._databases)}"
        self._ask(f"CREATE DATABASE {name} {options}")
        self.address = self._address(name)
        return self

    @contextmanager
    def pgbouncer(self, settings):
        """The address of the database behind a PgBouncer with these lines of settings."""
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        log, file = self._folder / f"{port}.log", self._folder / f"{port}.ini"
        file.write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.port} user=focused\n[pgbouncer]\nauth_type = any\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nlogfile = {log}\n{settings}\n"
        )
        program = shutil.which("pgbouncer") or "/usr/sbin/pgbouncer"
        with subprocess.Popen([program, "--quiet", file], user=self._user) as process:
            try:
                wait_for(lambda: log.exists() and "process up" in log.read_text())
                yield self.address.replace(f":{self.port}/", f":{port}/")
            finally:
                process.kill()

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=''"
        self._run("pg_ctl", "start", "--wait", "--log", self._folder / "log", "-o", options)

    def stop(self, mode="immediate"):
        self._run("pg_ctl", "stop", "--wait", "--mode", mode)

    def close(self):
        self.stop()
        shutil.rmtree(self._folder)

    def _address(self, database):
        return f"postgresql://focused@127.0.0.1:{self.port}/{database}"

    def _ask(self, sql):
        with psycopg.connect(self._address("postgres"), autocommit=True) as connection:
            connection.execute(sql)

    def _run(self, program, *words):
        command = [_programs() / program, "-D", self._folder / "data", *words]
        done = subprocess.run(command, user=self._user, cwd=self._folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

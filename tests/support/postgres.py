"""A real PostgreSQL server on loopback."""

import glob
import os
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psycopg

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

    def new_database(self):
        name = f"test{next(self._databases)}"
        self._ask(f"CREATE DATABASE {name}")
        self.address = self._address(name)
        return self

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

"""A throw-away PostgreSQL server on loopback, and machines that share it."""

import itertools
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg
import pytest

from support import Project, steps, wait_until


def program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), key=lambda path: float(path.parts[-3]))
    found = debian[-1] if debian else shutil.which(name)
    assert found, f"These tests need PostgreSQL's {name}. On Debian: apt-get install postgresql"
    return found


def unprivileged():
    """PostgreSQL refuses to run as root."""
    if os.geteuid():
        return {}
    try:
        account = pwd.getpwnam("postgres")
    except KeyError:
        account = pwd.getpwnam("nobody")
    return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}


class Server:
    password = "s3cret/of@the-team"
    encoded = "s3cret%2Fof%40the-team"

    def __init__(self, folder):
        self._folder, self._process, self._numbers = folder, None, itertools.count()
        self._as = {"cwd": folder, "env": {"PATH": os.defpath, "LANG": "C.UTF-8"}, **unprivileged()}
        (folder / "password").write_text(self.password)
        (folder / "password").chmod(0o644)
        if "user" in self._as:
            os.chown(folder, self._as["user"], self._as["group"])
        # A collation for people, as most servers have: it does not sort by bytes.
        locale = ["--encoding=UTF8", "--locale-provider=icu", "--icu-locale=en-US"]
        access = ["--username=team", "--pwfile=password", "--auth=scram-sha-256"]
        subprocess.run([program("initdb"), "--no-sync", *locale, *access, "data"], check=True, **self._as)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def url(self, database):
        return f"postgresql://team:{self.encoded}@127.0.0.1:{self.port}/{database}"

    def new_database(self, options=""):
        name = f"team{next(self._numbers)}"
        self.sql(self.url("postgres"), f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def sql(self, url, text):
        with psycopg.connect(url, autocommit=True) as connection:
            cursor = connection.execute(text)
            return cursor.fetchall() if cursor.description else None

    def start(self):
        if self._process:
            return
        settings = ["listen_addresses=127.0.0.1", f"port={self.port}", "unix_socket_directories=", "fsync=off"]
        command = [program("postgres"), "-D", "data", *(f"--{setting}" for setting in settings)]
        with (self._folder / "log").open("a") as log:
            self._process = subprocess.Popen(command, stdout=log, stderr=log, **self._as)
        wait_until(self._is_ready, 60)

    def stop(self):
        if self._process:
            self._process.send_signal(signal.SIGINT)
            self._process.wait(60)
        self._process = None

    @contextmanager
    def frozen(self):
        """It keeps its connections and answers nothing, as when the network drops every packet."""
        main = psutil.Process(self._process.pid)
        main.suspend()
        processes = [main, *main.children()]
        try:
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
            yield
        finally:
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.resume()

    def _is_ready(self):
        assert self._process.poll() is None, (self._folder / "log").read_text()
        # Its own word, since whatever answers on the port might be another program.
        with suppress(FileNotFoundError):
            return (self._folder / "data/postmaster.pid").read_text().split()[-1:] == ["ready"]
        return False


@pytest.fixture(scope="session")
def installed_server():
    # Not under pytest's own folder, which another user cannot enter.
    with tempfile.TemporaryDirectory(prefix="wicked-postgres-") as folder:
        server = Server(Path(folder))
        try:
            yield server
        finally:
            server.stop()


@pytest.fixture
def server(installed_server):
    installed_server.start()
    return installed_server


@pytest.fixture
def url(server):
    return server.new_database()


@pytest.fixture
def machine(project, url):
    """Makes a checkout of the project `shop` that shares the index: a new one, or a copy of another's whole folder."""

    def make(name, copy_of=None):
        env = {**project.env, "WICKED_TESTING_STORE": "postgres", "WICKED_TESTING_POSTGRES_URL": url}
        made = Project(project.root.parent / name, env)
        if copy_of:
            shutil.copytree(copy_of.root, made.root)
        else:
            made.write(".wicked-testing/config.json", '{"project": "shop"}')
        return made

    return make


@pytest.fixture
def held_run(tmp_path):
    """A passing run that stays in its step until the block ends."""

    @contextmanager
    def hold(checkout):
        code = f"touch {tmp_path}/begun; until [ -e {tmp_path}/released ]; do sleep 0.05; done; echo good"
        checkout.write("scenarios/held.md", steps((code, "**Assert**: stdout CONTAINS `good`")))
        process = checkout.start("run")
        try:
            wait_until((tmp_path / "begun").exists)
            yield process
        finally:
            (tmp_path / "released").touch()
            try:
                process.warnings = process.communicate(timeout=60)[1]
            finally:
                process.kill()

    return hold

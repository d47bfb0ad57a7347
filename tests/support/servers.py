"""Real PostgreSQL, Redis and MongoDB, started from PATH on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import pytest


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


class _Service:
    """`stop` and `start` keep the port and the data, as a restart does."""

    user = None
    stop_signal = signal.SIGTERM

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="monitor-test-"))
        self.port = free_port()
        self.prepare()
        self.start()

    def prepare(self):
        pass

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(self.command(), user=self.user, cwd=self.folder, **quiet)
        wait_until(lambda: self.process.poll() is not None or self.answers(), 60)
        assert self.process.poll() is None, f"{self.command()[0]} did not start"

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait(60)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)


class Redis(_Service):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]


class Mongo(_Service):
    stop_signal = signal.SIGKILL

    @property
    def url(self):
        return f"mongodb://127.0.0.1:{self.port}"

    def command(self):
        where = ["--dbpath", str(self.folder), "--bind_ip", "127.0.0.1", "--port", str(self.port), "--nounixsocket"]
        small_and_quick = ["--wiredTigerCacheSizeGB", "0.25", "--setParameter", "ttlMonitorSleepSecs=1"]
        return [program("mongod"), *where, *small_and_quick]


class Postgres(_Service):
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    stop_signal = signal.SIGINT
    databases = 0

    def prepare(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        options = ["-D", ".", "-U", "monitor", "-A", "trust", "-E", "UTF8", "--locale", "C", "--no-sync"]
        subprocess.run([program("initdb"), *options], user=self.user, cwd=self.folder, check=True, capture_output=True)

    def command(self):
        return [program("postgres"), "-D", ".", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]

    def connect(self):
        import psycopg

        return psycopg.connect(host="127.0.0.1", port=self.port, user="monitor", dbname="postgres", autocommit=True)

    def answers(self):
        import psycopg

        try:
            self.connect().close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self):
        self.databases += 1
        with self.connect() as connection:
            connection.execute(f"CREATE DATABASE d{self.databases}")
        return f"postgresql+psycopg://monitor@127.0.0.1:{self.port}/d{self.databases}"

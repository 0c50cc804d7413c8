"""A real Redis on loopback, and real workers."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

import pytest

from tests.rig.forks import Fork, can_fork
from tests.rig.runner import environment, scrapy_command


def eventually(check, seconds=60):
    end = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < end, "It never happened."
        time.sleep(0.01)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Process:
    def __init__(self, command, log, env=()):
        self._log = log
        whole = environment(CRAWLGRAPH_DATA=str(log.parent), **dict(env))
        if can_fork(command, env):
            self.popen = Fork(command, log.parent, whole, log, log)
            return
        with log.open("w") as file:
            self.popen = subprocess.Popen(
                command, cwd=log.parent, env=whole, stdout=file, stderr=file
            )

    @property
    def log(self):
        return self._log.read_text()

    def says(self, words, times=1):
        def has_said():
            has_ended = self.popen.poll() is not None
            assert self.log.count(words) >= times or not has_ended, self.log
            return self.log.count(words) >= times

        eventually(has_said)
        return self

    def ends(self, status=0):
        assert self.popen.wait(100) == status, self.log
        assert "Traceback" not in self.log, self.log
        assert "Warning:" not in self.log, self.log
        return self.log

    def stop(self):
        self.popen.terminate()
        return self.ends()

    def kill(self):
        self.popen.kill()
        self.popen.wait()


class Cluster:
    def __init__(self, folder, cleanup, password=None, tls=None):
        """`tls` is a pair of files: a certificate and key for both ends, and the authority's own."""
        import redis

        self.folder, self._cleanup, self._count = folder, cleanup, 0
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self._command = ["redis-server", "--bind", "127.0.0.1", "--save", "", "--port", self.port]
        if tls:
            self.url = f"rediss://127.0.0.1:{self.port}?ssl_ca_certs={tls[1]}&ssl_certfile={tls[0]}"
            self._command[-1:] = [0, "--tls-port", self.port, "--tls-ca-cert-file", tls[1]]
            self._command += ["--tls-cert-file", tls[0], "--tls-key-file", tls[0]]
        self._command += ["--requirepass", password] if password else []
        self.start_redis()
        self.client = cleanup.enter_context(redis.from_url(self.url, password=password, protocol=2))

    def start(self, command, env=()):
        self._count += 1
        process = Process(list(map(str, command)), self.folder / f"{self._count}.log", env)
        self._cleanup.callback(process.kill)
        return process

    def start_redis(self):
        self.server = self.start(self._command)
        eventually(lambda: is_listening(self.port))

    def worker(self, settings=(), env=(), url=None):
        command = scrapy_command([], settings, redis=url or self.url)
        command[command.index("site")] = "worker"
        return self.start(command, env)

    def owner(self, start, db, settings=(), env=(), **options):
        options = {"db": db, "redis": self.url} | options
        return self.start(scrapy_command(start, settings, **options), env)


@contextmanager
def cluster_in(folder, **how):
    """Without redis-server a test is skipped, except in CI."""
    if shutil.which("redis-server") is None:
        missing = "These tests need redis-server: apt-get install redis-server"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(missing)
    with ExitStack() as cleanup:
        yield Cluster(folder, cleanup, **how)

"""A real Redis with RediSearch, from .deps/redisearch."""

import socket
import subprocess
from contextlib import contextmanager, suppress

import pytest
import redis

from .network import free_ports
from .places import ROOT
from .waiting import wait_until

FOLDER = ROOT / ".deps" / "redisearch"


@contextmanager
def redisearch_server(folder):
    """Yields its URL. Skips the test on a machine that the prebuilt server is not for."""
    server = FOLDER / "redis-server"
    if not server.exists() or subprocess.run([server, "--version"], capture_output=True).returncode:
        pytest.skip("the RediSearch of scripts/setup --dev needs x86-64, glibc 2.34 and OpenSSL 3")
    (port,) = free_ports(1)
    options = ["--bind", "127.0.0.1", "--port", str(port), "--save", "", "--loadmodule", FOLDER / "redisearch.so"]

    def answers():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)), redis.Redis("127.0.0.1", port) as client:
            return client.ping()

    with subprocess.Popen([server, *options], cwd=folder, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(answers, "RediSearch to start")
            yield f"redis://127.0.0.1:{port}"
        finally:
            process.terminate()

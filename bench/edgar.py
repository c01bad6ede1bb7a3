"""Measures edgar-retriever on a folder in EDGAR's layout, which it serves on loopback to a Redis of its own.

    python3 bench/edgar.py MIRROR [TICKER...]

For each ticker's latest 10-K: the CPU time of the first answer and of a later one, Redis's share included, and the
worker's peak memory. Then the same for the last of them, repeated until it is 17 MB long.
"""

import argparse
import functools
import http.server
import json
import os
import socket
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar

ROOT = Path(__file__).resolve().parents[1]
WORKER = Path(os.environ.get("FORESAIL_BIN") or ROOT / "build/bin") / "edgar-retriever"
QUESTIONS = ("How many people does it employ?", "How much did it spend on capex?")
LARGE_BYTES = 17_000_000


class Mirror(http.server.SimpleHTTPRequestHandler):
    pad_to: ClassVar[int] = 0

    def do_GET(self) -> None:
        if not (self.pad_to and self.path.endswith(".htm")):
            return super().do_GET()
        filing = Path(self.translate_path(self.path)).read_bytes()
        self.send_response(200)
        self.end_headers()
        self.wfile.write((filing * (self.pad_to // len(filing) + 1))[: self.pad_to])

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def own_redis() -> Iterator[tuple[str, int]]:
    """Its URL and its process id."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [str(ROOT / ".deps/env/bin/redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield f"redis://127.0.0.1:{port}", server.pid
        finally:
            server.terminate()


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) // 1024


def measure(name: str, ticker: str, mirror: str) -> None:
    """The first answer includes starting the worker and loading its models."""
    with own_redis() as (redis_url, redis_pid):
        env = {"REDIS_URL": redis_url, "EDGAR_BASE_URL": mirror, "FORESAIL_LOG_LEVEL": "warning"}
        with subprocess.Popen([WORKER, "--pipe"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env) as worker:
            assert worker.stdin and worker.stdout
            spent, passages = [], 0
            for query in QUESTIONS:
                worker.stdin.write(
                    json.dumps({"ticker": ticker, "filing_type": "10-K", "query": query}).encode() + b"\n"
                )
                worker.stdin.flush()
                response = next(line for line in map(json.loads, worker.stdout) if line["topic"] == "edgar.responses")
                metadata = response["value"]["metadata"]
                assert response["value"]["status"] == "success", metadata["warnings"]
                passages += metadata["steps"]["upsert"]["passages"]
                spent.append(cpu_seconds(worker.pid) + cpu_seconds(redis_pid))
            first, later, peak = spent[0], spent[1] - spent[0], peak_megabytes(worker.pid)
    print(f"{name:8} {passages:8} {first:8.1f} {later:8.2f} {first / later:8.0f} {peak:8}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("mirror", type=Path)
    parser.add_argument("tickers", nargs="*", default=["AAPL", "INTC"])
    args = parser.parse_args()
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Mirror, directory=args.mirror))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"

    print(f"{'10-K':8} passages  first s  later s    ratio  peak MB")
    for ticker in args.tickers:
        measure(ticker, ticker, url)
    Mirror.pad_to = LARGE_BYTES
    measure("17 MB", args.tickers[-1], url)


if __name__ == "__main__":
    main()

"""Measures what an article costs each worker and its Redis, for the sizing in docs/deployment.md.

    .deps/dev/bin/python bench/sizing.py NEWS_FILE...

The files hold one day's crawl. It starts a Redis of its own, and runs the workers one after another through
--pipe. Times are CPU times.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from datetime import datetime
from pathlib import Path
from typing import Any

import redis

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(os.environ.get("FORESAIL_BIN") or ROOT / "build/bin")
DAY_MS = 86_400_000


def pipe(worker: str, lines: list[bytes], env: dict[str, str]) -> tuple[list[bytes], float, float]:
    """Returns the output, the CPU seconds and the peak memory in MB."""
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as sink:
        source.writelines(lines)
        source.seek(0)
        process = subprocess.Popen([BIN / worker, "--pipe"], stdin=source, stdout=sink, env=env)
        peak_kb = 0
        # The peak that wait4 gives starts from this process's own, at the fork.
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            if found := Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2]:
                peak_kb = int(found.split()[0])
            time.sleep(0.005)
        _, status, usage = ended
        process.returncode = status
        if status:
            sys.exit(f"{worker} failed")
        sink.seek(0)
        return sink.readlines(), usage.ru_utime + usage.ru_stime, peak_kb / 1000


def redis_use(client: Any) -> tuple[int, float]:
    info = client.info()
    return info["used_memory"], info["used_cpu_user"] + info["used_cpu_sys"]


def mean_lifetime_days(client: Any, start_ms: float) -> float:
    """Over all bytes. What Redis spends on keeping and indexing a value is shared out evenly."""
    sizes: list[tuple[float, float]] = []
    for expiry in client.scan_iter("*:expiry"):
        area = expiry.removesuffix(b"expiry")
        values, ends = client.hgetall(area + b"values"), client.zrange(expiry, 0, -1, withscores=True)
        held = client.memory_usage(area + b"values", samples=0) + client.memory_usage(expiry, samples=0)
        overhead = (held - sum(map(len, values.values()))) / len(ends)
        vector = (client.memory_usage(area + b"vectors") or 0) / max(1, len(ends) - len(values))
        sizes += [(end_ms, overhead + (len(values[name]) if name in values else vector)) for name, end_ms in ends]
    if not sizes:
        return 0
    return (sum(end_ms * size for end_ms, size in sizes) / sum(size for _, size in sizes) - start_ms) / DAY_MS


def collected_ms(line: bytes) -> float:
    record = json.loads(line)
    return 1000 * datetime.fromisoformat(record.get("value", record)["collected_at"]).timestamp()


def measure(label: str, lines: list[bytes], client: Any, env: dict[str, str]) -> list[bytes]:
    worker = label.split()[0]
    _, start_up_s, _ = pipe(worker, [], env)
    client.flushall()
    bytes_before, redis_before_s = redis_use(client)
    output, cpu_s, peak_mb = pipe(worker, lines, env)
    bytes_after, redis_after_s = redis_use(client)
    count = len(lines)
    kept_kb = (bytes_after - bytes_before) / count / 1000
    days = mean_lifetime_days(client, max(map(collected_ms, lines)))
    written = sum(map(len, output)) - (0 if worker == "dedup-filter" else sum(map(len, lines)))
    print(
        f"{label:24}{count:8}{(cpu_s - start_up_s) / count * 1000:11.2f}"
        f"{(redis_after_s - redis_before_s) / count * 1000:10.2f}{kept_kb:10.1f}{days:11.1f}{kept_kb * days:11.0f}"
        f"{written / count / 1000:11.1f}{peak_mb:9.0f}",
        flush=True,
    )
    return output


def main(files: list[str]) -> None:
    articles = subprocess.check_output([BIN / "foresail", "publish", "--dry-run", *files]).splitlines(keepends=True)
    with tempfile.TemporaryDirectory() as home:
        env = {"PATH": os.environ["PATH"], "FORESAIL_HOME": home, "FORESAIL_REDIS_PORT": "0"}
        subprocess.run([ROOT / "scripts/fleet", "start", "redis"], env=env, check=True)
        try:
            url = f"redis://127.0.0.1:{Path(home, 'ports/redis').read_text().strip()}"
            client = redis.Redis.from_url(url)
            settings = {"REDIS_URL": url, "FORESAIL_LOG_LEVEL": "error"}
            print(f"{'':24} records  worker ms  Redis ms  Redis kB  days kept  kB × days  output kB  peak MB")
            measure("dedup-filter by wording", articles, client, settings | {"FORESAIL_STORY_MATCHING": "wording"})
            output = measure("dedup-filter", articles, client, settings)
            filtered = [line for line in output if json.loads(line)["topic"] == "news.filtered"]
            for worker in ("signal-detector", "sentiment-analyst"):
                measure(worker, filtered, client, settings)
        finally:
            subprocess.run([ROOT / "scripts/fleet", "down"], env=env, check=True)


if __name__ == "__main__":
    main(sys.argv[1:] or [str(ROOT / "examples/news.jsonl")])

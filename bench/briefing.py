"""Measures the briefing of a week: the command's CPU time, and the page's in Chromium, against a tenth as much news.

The week is made of what the running fleet holds, repeated under new ids and days in a namespace of its own.

scripts/fleet up && eval "$(scripts/fleet env)"
build/bin/foresail publish DAY.json && build/bin/foresail status --wait
FORESAIL_WATCH_FILE=FILE .deps/dev/bin/python bench/briefing.py
"""

import itertools
import json
import os
import resource
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path
from typing import Any

from confluent_kafka import Producer
from confluent_kafka.admin import AdminClient
from playwright.sync_api import Browser, sync_playwright

ROOT = Path(__file__).resolve().parents[1]
FORESAIL = Path(os.environ.get("FORESAIL_BIN") or ROOT / "build/bin") / "foresail"
WEEK = 15_000
KAFKA: dict[str, Any] = {"bootstrap.servers": os.environ.get("KAFKA_BOOTSTRAP_SERVERS", "127.0.0.1:9092")}


def foresail(*args: str | Path) -> bytes:
    return subprocess.run([FORESAIL, *args], stdout=subprocess.PIPE, check=True).stdout


def fill(namespace: str, lines: list[bytes], articles: int) -> None:
    foresail("topics", "--namespace", namespace)
    producer = Producer(KAFKA)
    for n, line in enumerate(map(json.loads, itertools.islice(itertools.cycle(lines), articles))):
        value = line["value"]
        value["dedup"]["story_id"] += f"-{n // len(lines)}"
        value["collected_at"] = f"2026-03-0{2 + 7 * n // articles}T06:00:00Z"
        for topic in ("news.raw", line["topic"], *(["news.filtered"] if "fssf_type" in value else [])):
            producer.produce(f"{namespace}.{topic}", json.dumps(value).encode(), value["dedup"]["story_id"])
    producer.flush()


def remove(namespace: str) -> None:
    admin = AdminClient(KAFKA)
    topics = [name for name in admin.list_topics().topics if name.startswith(f"{namespace}.")]
    for deletion in admin.delete_topics(topics).values():
        deletion.result()


def command_seconds(namespace: str, path: Path) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    foresail("briefing", "--namespace", namespace, "--html", path)
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def page_seconds(browser: Browser, path: Path) -> float:
    """The CPU time of the tab's process, up to the first frame that shows the list."""
    page = browser.new_page()
    session = page.context.new_cdp_session(page)
    page.goto(path.as_uri(), timeout=0)
    page.wait_for_selector("#list .story", timeout=0)
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    session.send("Performance.enable")
    metrics = {metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]}
    page.close()
    return float(metrics["ProcessTime"])


def main() -> None:
    lines = foresail("tail", "--all", "--json", "signals.classified", "news.duplicates").splitlines()
    if not lines:
        raise SystemExit("the fleet holds no news; publish some first")
    rows = []
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        for articles in (WEEK // 10, WEEK):
            namespace, path = f"bench{uuid.uuid4().hex[:8]}", Path(folder) / f"{articles}.html"
            fill(namespace, lines, articles)
            rows.append((command_seconds(namespace, path), min(page_seconds(browser, path) for _ in range(3))))
            remove(namespace)
            size = path.stat().st_size / 1e6
            print(f"{articles:6} articles: command {rows[-1][0]:.2f} s, page {rows[-1][1]:.2f} s and {size:.1f} MB")
    print(f"ten times the news: command × {rows[1][0] / rows[0][0]:.1f}, page × {rows[1][1] / rows[0][1]:.1f}")


if __name__ == "__main__":
    main()

"""Measures signal-detector through --pipe: its labels, and what it makes of whole crawl days.

scripts/fleet up --no-workers && eval "$(scripts/fleet env)"
python3 bench/signals.py ../shared/data/wf4 [labels|days]
"""

import argparse
import json
import os
import resource
import subprocess
import uuid
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

BIN = Path(os.environ.get("FORESAIL_BIN") or Path(__file__).resolve().parents[1] / "build/bin")
LARGE_DAY_BYTES = 1_000_000

Json = dict[str, Any]


def through(worker: str, values: Iterable[Json]) -> tuple[dict[str, list[Json]], float]:
    """Runs a worker on empty state. Returns its values by topic, and its CPU seconds."""
    env = os.environ | {"FORESAIL_NAMESPACE": f"bench{uuid.uuid4().hex[:8]}", "LLM_PROVIDER": ""}
    stdin = "".join(json.dumps(value) + "\n" for value in values).encode()
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run([BIN / worker, "--pipe"], input=stdin, env=env, capture_output=True, check=True)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    topics: dict[str, list[Json]] = {}
    for line in map(json.loads, done.stdout.splitlines()):
        topics.setdefault(line["topic"], []).append(line["value"])
    return topics, seconds


def article_of(row: Json, counted: bool) -> Json:
    article = {"title": row["title"], "abstract": row["abstract"], "language": row["language"], "source": row["source"]}
    return article | ({"dedup": {"story_id": uuid.uuid4().hex, "publishers": 1}} if counted else {})


def labels(folder: Path) -> None:
    rows = [json.loads(line) for line in (folder / "signals.jsonl").read_bytes().splitlines()]
    for name, counted in ("content alone", False), ("one publisher each", True):
        records = through("signal-detector", (article_of(row, counted) for row in rows))[0]["signals.classified"]
        pairs = list(zip(rows, records, strict=True))
        real = [(row, got) for row, got in pairs if row["is_signal"]]
        right = {
            "type acceptable": [got["fssf_type"] in row["fssf_acceptable"] for row, got in real],
            "best type": [got["fssf_type"] == row["fssf_type"] for row, got in real],
            "horizon": [got["three_horizons"] == row["three_horizons"] for row, got in real],
            "uncertainty": [got["uncertainty_level"] == row["uncertainty_level"] for row, got in real],
            "STEEPs": [got["steeps_category"] == row["steeps"] for row, got in real],
            "routine caught": [not got["is_signal"] for row, got in pairs if not row["is_signal"]],
            "signals kept": [got["is_signal"] for _, got in real],
        }
        print(f"{name}: " + ", ".join(f"{figure} {sum(flags) / len(flags):.2f}" for figure, flags in right.items()))


def days(folder: Path) -> None:
    for path in sorted(path for path in (folder / "raw").iterdir() if path.stat().st_size > LARGE_DAY_BYTES):
        filtered, dedup_seconds = through("dedup-filter", json.loads(path.read_bytes())["items"])
        topics, seconds = through("signal-detector", filtered["news.filtered"])
        records = topics["signals.classified"]
        stories = len({record["dedup"]["story_id"] for record in records})
        types = Counter(record["fssf_type"] for record in records if record["is_signal"])
        print(
            f"{path.name}: {len(records)} records, {types.total() / len(records):.0%} signals of {len(types)} types, "
            f"{len(topics.get('signals.critical', [])) / stories:.1%} critical per story, "
            f"{seconds:.1f} CPU s ({seconds / dedup_seconds:.2f} of dedup-filter's)"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("part", nargs="?", choices=["labels", "days"])
    args = parser.parse_args()
    for part in labels, days:
        if args.part in (None, part.__name__):
            part(args.folder)


if __name__ == "__main__":
    main()

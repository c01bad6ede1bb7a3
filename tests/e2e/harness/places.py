"""Where things are, and the environment that programs under test start from."""

import json
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[3]
SCRIPTS = ROOT / "scripts"
EXAMPLES = ROOT / "examples"
BIN = Path(os.environ.get("FORESAIL_BIN") or ROOT / "build" / "bin").resolve()

SETTING_PREFIXES = ("FORESAIL_", "KAFKA_", "REDIS_", "EDGAR_", "ALPHAVANTAGE_", "LLM_")


def example_news():
    with (EXAMPLES / "news.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def shared_path(relative):
    """A file or folder of the data set beside the checkout. Skips the test where that is absent."""
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        pytest.skip(f"../shared/{relative} is absent")
    return path


def clean_environment():
    """This process's environment, less the developer's own servers, keys and settings."""
    env = {name: value for name, value in os.environ.items() if not name.startswith(SETTING_PREFIXES)}
    env.setdefault("LSAN_OPTIONS", f"suppressions={ROOT}/tests/unit/lsan.supp:print_suppressions=0")
    return env

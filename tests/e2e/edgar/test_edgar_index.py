"""The index, on RediSearch and on vector sets."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from harness import BIN, ROOT, wait_until
from harness.edgar import KETTLE, annual_report

STAFF = "What is the headcount?"
pytestmark = pytest.mark.usefixtures("store")


@pytest.fixture
def client(programs, store):
    with redis.Redis.from_url(programs.env["REDIS_URL"], decode_responses=True) as client:
        yield client


def test_an_indexed_filing_is_not_fetched_again_unless_the_model_changes(ask, edgar, tmp_path):
    first, again = ask(STAFF, STAFF)
    assert first["steps"]["upsert"] == first["steps"]["upsert"] | {"downloaded": 1, "indexed": 1, "unchanged": 0}
    assert again["steps"]["upsert"] == again["steps"]["upsert"] | {"downloaded": 0, "indexed": 0, "unchanged": 1}
    assert again["filings"] == first["filings"]
    assert len(edgar.fetched("/Archives/")) == 1

    for file in (ROOT / ".deps" / "models").glob("*/*"):
        copy = tmp_path / "models" / file.parent.name / file.name
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text("retrained") if file.name == "model.id" else copy.symlink_to(file)
    (changed,) = ask(STAFF, env={"FORESAIL_MODELS_DIR": tmp_path / "models"})
    assert changed["steps"]["upsert"]["passages"] == first["steps"]["upsert"]["passages"] > 0
    assert changed["answer"] == first["answer"]


def test_two_replicas_index_a_filing_once(ask, edgar):
    edgar.delay(edgar.path(edgar.annual[2024]), 1)
    with ThreadPoolExecutor() as pool:
        responses = [response for (response,) in pool.map(ask, [STAFF, STAFF])]
    assert len(edgar.fetched("/Archives/")) == 1
    assert sorted(response["steps"]["upsert"]["indexed"] for response in responses) == [0, 1]
    assert responses[0]["filings"] == responses[1]["filings"]


def test_a_half_indexed_filing_is_finished_without_a_download(ask, edgar, programs, client, namespace):
    notes = [f"<p><b>Item 9. Note {n} of many</b></p><p>Spare part {n} is kept in stock.</p>" for n in range(70)]
    edgar.add_filing(KETTLE, "10-K", "2026-02-20", "2025-12-31", annual_report(2025, "7,100", *notes))
    command = [BIN / "edgar-retriever", "--pipe"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env=programs.environment()
    ) as dying:
        dying.stdin.write(json.dumps({"ticker": "KTL-B", "query": STAFF}).encode() + b"\n")
        dying.stdin.flush()
        (key,) = wait_until(lambda: client.keys(f"{namespace}:*:filing:*"), "the filing's text")
        while not client.hget(key, "embedded"):
            assert dying.poll() is None
        dying.kill()
    state = client.hgetall(key)
    left = int(state["passages"]) - int(state["embedded"])
    assert left > 0
    (lease,) = client.keys(f"{namespace}:*:lease:*")
    assert client.pexpire(lease, 300, lt=True)  # Rather than wait the ten seconds out.

    (response,) = ask(STAFF)
    assert response["steps"]["upsert"] == response["steps"]["upsert"] | {"downloaded": 0, "passages": left}
    assert "7,100" in response["answer"]


def test_the_filing_least_recently_asked_about_is_evicted(ask, edgar, client, namespace):
    edgar.add_filing(KETTLE, "10-K", "2021-02-20", "2020-12-31", annual_report(2020, "4,000"))
    questions = [f"What was the headcount in {year}?" for year in (2023, 2024, 2023, 2020, 2023)]
    responses = ask(*questions, env={"FORESAIL_EDGAR_MAX_PASSAGES": 10})
    assert responses[0]["steps"]["upsert"]["passages"] == 4
    assert [response["steps"]["upsert"]["evicted"] for response in responses] == [0, 0, 0, 1, 0]
    assert responses[-1]["steps"]["upsert"]["unchanged"] == 1
    assert client.keys(f"{namespace}:*{edgar.annual[2024]}*") == []

"""Good conduct towards SEC, and what comes back when something goes wrong."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import validate, values_on, wait_until
from harness.edgar import CONTACT, KETTLE, Reply, page
from harness.endpoints import metrics

STAFF = "What is the headcount?"
LISTING = f"/submissions/CIK{KETTLE:010}.json"
NOTHING = {"cik": KETTLE, "query": STAFF, "filing_type": "S-1", "date_from": "2020-01-01"}


def assert_ended(response, status, warning):
    assert (response["status"], response["answered"], response["filings"]) == (status, False, [])
    assert warning in response["warned"]


def test_no_filings_found(ask):
    (response,) = ask(NOTHING)
    assert_ended(response, "partial", "no EDGAR filings matched the query: KETTLE WORKS INC has no S-1 from 2020-01-01")
    assert response | NOTHING == response
    assert response["steps"]["upsert"]["status"] == "skipped"


def test_bad_requests_get_a_response_that_names_the_fault(ask):
    good = {"ticker": "KTL-B", "query": STAFF}
    cases = [
        ({"ticker": "KTL-B"}, "has no query"),
        (good | {"query": " ?! "}, "has no query"),
        ([1, 2], "has no query"),
        (good | {"query": 7}, '"query" must be text'),
        (good | {"query": "x" * 5000}, '"query" is longer'),
        (good | {"top_k": 0}, '"top_k" must be'),
        (good | {"cik": "../1"}, '"cik" must be'),
        (good | {"date_from": "soon"}, '"date_from" must be a date'),
        (good | {"date_from": "2024-02-01", "date_to": "2024-01-01"}, "is after"),
        (good | {"ticker": "NOPE"}, 'no company has the ticker "NOPE"'),
        (good | {"cik": 42}, "no filings under CIK 42"),
        ({"query": STAFF}, "names no listed company"),
    ]
    for response, (_, warning) in zip(ask(*(request for request, _ in cases)), cases, strict=True):
        assert_ended(response, "failed", warning)


@pytest.mark.usefixtures("edgar")
def test_a_response_too_large_to_send_is_replaced_and_counted_as_failed(programs, kafka):
    kafka.produce("edgar.requests", [NOTHING | {"request_id": "large", "padding": "x" * ((32 << 20) - 2000)}])
    worker = programs.start("edgar-retriever")

    (response,) = kafka.values("edgar.responses", 1)
    validate("edgar.responses", response)
    assert (response["request_id"], response["status"]) == ("large", "failed")
    assert "too large to send" in response["metadata"]["warnings"][0]
    counted = wait_until(lambda: [name for name in metrics(worker) if name.startswith("verdicts_total")], "a verdict")
    assert counted == ["verdicts_total failed"]


def test_only_what_is_not_json_is_a_dead_letter(programs):
    lines = programs.pipe("edgar-retriever", [b"{oops", b"null"])
    assert [letter["original"] for letter in values_on("edgar-retriever.dlq", lines)] == ["{oops"]
    (response,) = values_on("edgar.responses", lines)
    validate("edgar.responses", response)


def test_without_a_contact_nothing_is_sent_and_each_response_says_how_to_set_one(ask, edgar):
    relay = f"{edgar.url}/www.sec.gov"  # A URL that names SEC's host is taken to lead there.
    for response in ask(STAFF, {}, env={"EDGAR_BASE_URL": relay, "EDGAR_USER_AGENT": None}):
        assert_ended(response, "failed", "set EDGAR_USER_AGENT")
    assert not edgar.visits


def test_redis_down(ask):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        (response,) = ask(STAFF, env={"REDIS_URL": f"redis://127.0.0.1:{deaf.getsockname()[1]}"})
    assert_ended(response, "failed", "Redis, which holds the index, is unavailable")


def test_a_timeout(ask, edgar):
    edgar.delay(LISTING, 2)
    (response,) = ask(STAFF, env={"FORESAIL_EDGAR_TIMEOUT": "500ms"})
    assert_ended(response, "failed", "timed out")
    assert response["steps"]["search"]["status"] == "failed"


def test_replicas_together_stay_under_eight_requests_a_second(ask, edgar):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: ask(*[NOTHING] * 4), range(3)))
    times = [visit.time for visit in edgar.visits]
    assert len(times) == 12
    assert min(eighth_next - first for first, eighth_next in zip(times, times[8:], strict=False)) > 1
    assert all(visit.headers["User-Agent"] == CONTACT for visit in edgar.visits)
    assert all("gzip" in visit.headers["Accept-Encoding"] for visit in edgar.visits)


@pytest.mark.parametrize(
    ("reply", "warning"),
    [
        (Reply(403, "<title>SEC.gov | Request Rate Threshold Exceeded</title>"), "ask again in 10 min"),
        (Reply(429, "", {"Retry-After": 120}), "ask again in 2 min"),
        (Reply(403, "<title>Your Request Originates from an Undeclared Automated Tool</title>"), "EDGAR_USER_AGENT"),
    ],
)
def test_a_block_pauses_every_replica(ask, edgar, reply, warning):
    edgar.files[LISTING] = reply
    for _replica in range(2):
        assert_ended(*ask(NOTHING), "failed", warning)
    assert len(edgar.visits) == 1


def test_a_missing_or_oversized_file_is_no_block(ask, edgar):
    missing = edgar.add_filing(KETTLE, "10-Q", "2025-05-01", "2025-03-31", page("Gone."))
    del edgar.files[edgar.path(missing)]
    edgar.files[edgar.path(edgar.annual[2023])] = b" " * (65 << 20)
    one_missing, oversized = ask(STAFF, "What was the headcount in 2023?")
    assert (one_missing["status"], one_missing["answered"]) == ("partial", True)
    assert f"({missing}) was left out: EDGAR has no file" in one_missing["warned"]
    assert_ended(oversized, "failed", "larger than 64 MiB")


def test_a_passing_fault_is_retried(ask, edgar):
    replies = [Reply(503, "<title>File Unavailable</title>"), edgar.files[LISTING]()]
    edgar.files[LISTING] = lambda: replies.pop(0)
    assert_ended(*ask(NOTHING), "partial", "no EDGAR filings matched")


def test_the_company_list_is_fetched_once_or_read_from_a_file(ask, edgar, tmp_path):
    request = NOTHING | {"cik": None, "ticker": "KTL-B"}
    (tmp_path / "list.json").write_text(json.dumps({"0": {"cik_str": KETTLE, "ticker": "OWN", "title": "Own"}}))
    (own,) = ask(request | {"ticker": "OWN"}, env={"FORESAIL_COMPANIES_FILE": tmp_path / "list.json"})
    assert own["steps"]["search"]["company"] == "KETTLE WORKS INC"
    assert not edgar.fetched("company_tickers")
    for _replica in range(2):
        assert ask(request)[0]["steps"]["search"]["company"] == "KETTLE WORKS INC"
    assert len(edgar.fetched("company_tickers")) == 1

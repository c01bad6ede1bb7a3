"""The LLM engine against a real llama-server, in both of its APIs. The model is tiny: this tests the protocol only.

Set-up takes 1.7 GB and the run takes minutes, so it is opt-in: FORESAIL_TEST_LLAMA=1 scripts/test -k llama
"""

import os
import re
import subprocess
from contextlib import contextmanager

import pytest

from harness import ROOT, SCRIPTS, Worker, example_news, json_lines, validate, values_on
from harness.llm import KEY

pytestmark = pytest.mark.skipif(not os.environ.get("FORESAIL_TEST_LLAMA"), reason="FORESAIL_TEST_LLAMA is not set")

LLAMA = ROOT / ".deps" / "llama"
BOTH_APIS = pytest.mark.parametrize("provider", ["openai", "anthropic"])


@contextmanager
def llama_server(folder, context_tokens):
    subprocess.run([SCRIPTS / "models", "--chat"], check=True)
    options = (
        f"--host 127.0.0.1 --port 0 --offline --threads 1 --parallel 1 --ctx-size {context_tokens} --api-key {KEY}"
    )
    server = Worker(
        [LLAMA / "bin" / "llama-server", "--model", LLAMA / "chat.gguf", *options.split()], {}, folder / "log"
    )
    try:
        server.wait_for_log("server is listening on")
        url = re.search(r"server is listening on (http://\S+)", server.log)[1]
        yield {"LLM_BASE_URL": url, "LLM_API_KEY": KEY, "LLM_MODEL": "chat", "FORESAIL_LLM_TIMEOUT": "5m"}
    finally:
        server.kill()


@pytest.fixture(scope="module")
def roomy(tmp_path_factory):
    """Room for any prompt, but not for the model to ramble on."""
    with llama_server(tmp_path_factory.mktemp("roomy"), 1536) as env:
        yield env


@pytest.fixture(scope="module")
def cramped(tmp_path_factory):
    with llama_server(tmp_path_factory.mktemp("cramped"), 256) as env:
        yield env


def classify(programs, env, provider):
    article = next(item for item in example_news() if "crewless cargo" in item["title"])
    env = env | {"LLM_PROVIDER": provider}
    done = programs.run("signal-detector", "--pipe", stdin=article, env=env, check=False, timeout=900)
    return values_on("signals.classified", json_lines(done.stdout)), done


def test_the_schema_makes_even_a_tiny_model_give_a_verdict(programs, roomy):
    (record,), _ = classify(programs, roomy, "openai")
    validate("signals.classified", record)
    assert (record["engine"], record["fallback"]) == ("llm", False)
    assert "Norvane" in record["headline_en"]


def test_the_messages_api_is_understood(programs, roomy):
    """llama-server ignores the schema in this API, and unaided this model writes prose."""
    (record,), done = classify(programs, roomy, "anthropic")
    validate("signals.classified", record)
    assert re.search(r"[1-9]\d* tokens in, [1-9]\d* out", done.stderr)
    assert (
        re.search("must be|cut off", record["evidence"]["llm"]["error"])
        if record["fallback"]
        else record["headline_en"]
    )


@BOTH_APIS
def test_a_wrong_key_stops_the_worker(programs, roomy, provider):
    records, done = classify(programs, roomy | {"LLM_API_KEY": "not-the-key"}, provider)
    assert (done.returncode, records) == (1, [])
    assert "check LLM_API_KEY" in done.stderr


@BOTH_APIS
def test_a_context_that_is_too_small_is_named(programs, cramped, provider):
    (record,), _ = classify(programs, cramped, provider)
    assert record["fallback"]
    assert "context size" in record["evidence"]["llm"]["error"]

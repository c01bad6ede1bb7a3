"""Fixtures for edgar-retriever: each kind of Redis, and a way to ask it questions."""

import pytest

from harness import validate, values_on
from harness.redisearch import redisearch_server


@pytest.fixture(scope="session")
def redisearch_url(tmp_path_factory):
    with redisearch_server(tmp_path_factory.mktemp("redisearch")) as url:
        yield url


@pytest.fixture(params=["vectorsets", "redisearch"])
def store(request, programs):
    """Runs the test once on each kind of Redis."""
    if request.param == "redisearch":
        programs.env["REDIS_URL"] = request.getfixturevalue("redisearch_url")
    return request.param


@pytest.fixture
def ask(programs, edgar):
    """Sends requests through one process, and returns their checked responses. Text is a question on Kettle Works."""

    def ask(*requests, env=None):
        lines = [{"ticker": "KTL-B", "query": request} if isinstance(request, str) else request for request in requests]
        responses = values_on("edgar.responses", programs.pipe("edgar-retriever", lines, env=env))
        assert len(responses) == len(requests)
        for response in responses:
            validate("edgar.responses", response)
            response["steps"] = response["metadata"]["steps"]
            response["warned"] = " ".join(response["metadata"]["warnings"])
        return responses

    return ask

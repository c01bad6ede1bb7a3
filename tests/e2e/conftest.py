"""Fixtures for the end-to-end tests: one real Kafka and Redis for a runner, and a fresh namespace for each test.

A server starts when a test first needs it, so tests of --pipe never wait for Kafka.

FORESAIL_TEST_HOME   use the servers of this FORESAIL_HOME, and leave them running
FORESAIL_BIN         test the executables in this folder (default: build/bin)
"""

import os
import uuid

import pytest
import redis

pytest.register_assert_rewrite("harness")

from harness import Fleet, Kafka, Programs  # noqa: E402
from harness.edgar import Edgar, with_kettle_works  # noqa: E402
from harness.site import Site  # noqa: E402


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    """The fleet that tests share. A test that stops or kills a server takes `own_fleet` instead."""
    kept = os.environ.get("FORESAIL_TEST_HOME")
    fleet = Fleet(kept or tmp_path_factory.mktemp("servers"))
    yield fleet
    if not kept:
        fleet("down")


@pytest.fixture(scope="session")
def redis_url(servers):
    return servers.redis_url()


@pytest.fixture(scope="session")
def brokers(servers):
    return servers.brokers()


@pytest.fixture
def own_fleet(tmp_path):
    """A fleet of the test's own, with nothing started yet."""
    fleet = Fleet(tmp_path / "fleet")
    yield fleet
    fleet("down")


@pytest.fixture
def namespace():
    return f"t{uuid.uuid4().hex[:10]}"


@pytest.fixture
def programs(namespace, redis_url, tmp_path):
    """Runs executables in the test's namespace, with Redis. They reach Kafka too if the test takes `kafka`."""
    programs = Programs(namespace, tmp_path)
    programs.env["REDIS_URL"] = redis_url
    yield programs
    programs.close()


@pytest.fixture
def kafka(brokers, namespace, programs):
    """The shared broker, with the namespace's topics created, two partitions each."""
    programs.env["KAFKA_BOOTSTRAP_SERVERS"] = brokers
    programs.run("foresail", "topics")
    kafka = Kafka(brokers, namespace)
    yield kafka
    for worker in programs.workers:
        worker.kill()
    kafka.delete_topics()


@pytest.fixture
def redis_client(redis_url):
    with redis.Redis.from_url(redis_url) as client:
        yield client


@pytest.fixture
def new_site():
    """Opens web sites on loopback, each a host of its own to the crawler."""
    sites = []
    yield lambda: sites.append(Site()) or sites[-1]
    for site in sites:
        site.close()


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def edgar(programs):
    """An EDGAR of the test's own on loopback, which the programs are pointed at."""
    with Edgar() as edgar:
        edgar.annual = with_kettle_works(edgar)
        programs.env |= edgar.env()
        yield edgar

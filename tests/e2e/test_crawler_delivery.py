"""The crawler on real Kafka and Redis: replicas, crashes and lost acknowledgements."""

import signal

import pytest

from harness import wait_until
from harness.site import rss


@pytest.fixture(autouse=True)
def brisk(programs):
    programs.env |= {
        "FORESAIL_CRAWL_HOST_DELAY": "0s",
        "FORESAIL_CRAWL_INTERVAL": "200ms",
        "FORESAIL_CRAWL_LEASE": "2s",
    }


def test_replicas_share_sources_and_take_over_from_a_dead_one(programs, kafka, site):
    site.pages = {f"/{n}": rss(f"Story {n}") for n in range(20)} | {"/held": site.hang}
    urls = [site.url + path for path in site.pages]
    first = programs.start("crawler", *urls)
    wait_until(lambda: site.visits_to("/held"), "the first replica's request")
    others = [programs.start("crawler", *urls) for _ in range(2)]
    # For longer than a lease lasts unless it is renewed.
    wait_until(lambda: site.visits[-1].time > site.visits_to("/held")[0].time + 2.5, "several rounds")
    assert len(site.visits_to("/held")) == 1
    assert len(site.visits_to("/0")) <= 1 + (site.visits[-1].time - site.visits[0].time) / 0.2

    site.pages["/held"] = rss("Taken over")
    first.kill()
    kafka.values("news.raw", at_least=21)
    assert [other.stop() for other in others] == [0, 0]
    titles = [article["title"] for article in kafka.values("news.raw", at_least=21)]
    assert sorted(titles) == sorted(["Taken over", *(f"Story {n}" for n in range(20))])


def test_an_entry_is_not_marked_until_kafka_has_acknowledged_it(programs, kafka, site):
    site.pages["/feed"] = (200, {"ETag": '"v1"'}, rss("Port reopens"))
    # The producer holds the record back, as it would while the broker is away.
    held_back = {"KAFKA_LINGER_MS": 50000, "FORESAIL_CRAWL_LEASE": "1s"}
    crawler = programs.start("crawler", f"{site.url}/feed", env=held_back)
    wait_until(lambda: site.visits_to("/feed"), "the poll")
    witness = programs.start("crawler", "--once", f"{site.url}/feed")
    witness.wait_for_log("polling 1 source")
    assert len(site.visits_to("/feed")) == 1
    crawler.stop(signal.SIGKILL)
    (article,) = kafka.values("news.raw", at_least=1)
    assert article["title"] == "Port reopens"
    assert "If-None-Match" not in site.visits_to("/feed")[1].headers


def test_it_waits_for_redis_and_goes_on(programs, own_fleet, site):
    programs.env["REDIS_URL"] = own_fleet.redis_url()
    site.pages["/feed"] = rss("Before")
    crawler = programs.start("crawler", "--pipe", f"{site.url}/feed")
    wait_until(lambda: len(site.visits_to("/feed")) > 1, "a finished poll")
    own_fleet("kill", "redis")
    crawler.wait_for_log("trying again")
    site.pages["/feed"] = rss("After", "Before")
    own_fleet("start", "redis")
    crawler.wait_for_log('"title":"After"')
    assert crawler.log.count('"title":"Before"') == 1

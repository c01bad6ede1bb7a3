"""The crawler against sites on loopback: sources, politeness, guards and health."""

import base64
import gzip
import itertools
import json

import pytest

from harness import json_lines, shared_path, validate, wait_until
from harness.site import rss

PARAGRAPH = "The harbour took its first ship on Monday, after a month of dredging in the outer channel."


def page(title):
    return f"""<html><head><meta property="og:title" content="{title}">
        <link rel="canonical" href="/canonical/{len(title)}">
        <meta property="article:published_time" content="2025-03-04T10:00:00+01:00"></head>
        <body><nav><a href="/">Home</a></nav><article><h1>{title}</h1><p>{PARAGRAPH}</p></article></body></html>"""


@pytest.fixture(autouse=True)
def no_spacing(programs):
    programs.env["FORESAIL_CRAWL_HOST_DELAY"] = "0s"


@pytest.fixture
def crawl(programs):
    """One round over these lines of a source list. Returns the articles; the log is left in crawl.log."""

    def run(*lines, **env):
        done = programs.run("crawler", "--once", "--pipe", *lines, env=env, check=False)
        run.log, run.status = done.stderr, done.returncode
        return [line["value"] for line in json_lines(done.stdout)]

    return run


def titles(articles):
    return sorted(article["title"] for article in articles)


def health(programs):
    return {row["url"]: row for row in json.loads(programs.run("foresail", "sources", "--json").stdout)["sources"]}


def test_each_entry_is_published_once_with_what_the_list_says(crawl, site):
    site.pages["/feed"] = rss("Port reopens", "Port reopens", "Ferry ordered")
    line = f'{site.url}/feed name="The Quay" region=GB language=en'
    first = crawl(line)
    assert titles(first) == ["Ferry ordered", "Port reopens"]
    validate("news.raw", first[0])
    assert (first[0]["source"]["name"], first[0]["source"]["region"]) == ("The Quay", "GB")
    assert first[0]["collected_at"]

    site.pages["/feed"] = rss("Crane falls", "Port reopens").replace("reopens</link>", "reopens?utm_source=x</link>")
    assert titles(crawl(line)) == ["Crane falls"]


def test_an_unchanged_feed_is_not_fetched_again(crawl, site, programs):
    validators = {"ETag": '"v1"', "Last-Modified": "Tue, 04 Mar 2025 09:00:00 GMT"}
    packed = (200, validators | {"Content-Encoding": "gzip"}, gzip.compress(rss("Port reopens").encode()))
    site.pages["/feed"] = lambda visit: (304, {}, "") if visit.headers.get("If-None-Match") == '"v1"' else packed
    assert len(crawl(f"{site.url}/feed")) == 1
    assert crawl(f"{site.url}/feed") == []
    assert site.visits[-1].headers["If-Modified-Since"] == validators["Last-Modified"]
    row = health(programs)[f"{site.url}/feed"]
    assert (row["state"], row["name"], row["items"], row["published"]) == ("ok", "Harbour Wire", 1, 1)


def test_a_home_page_leads_to_its_feed(crawl, site):
    link = '<link rel="alternate" type="application/rss+xml" href="{}">'
    site.pages["/"] = f"<html><head>{link.format('/comments/feed')}{link.format('old')}</head></html>"
    site.pages["/old"] = (301, {"Location": "/feed"}, "")
    site.pages["/feed"] = rss("Port reopens")
    assert titles(crawl(f"{site.url}/ private=yes")) == ["Port reopens"]
    crawl(f"{site.url}/ private=yes")
    assert len(site.visits_to("/")) == 1


def test_pages_give_text_where_asked_and_titles_where_missing(crawl, site):
    site.pages["/feed"] = rss("Port reopens", "Page is gone", site=site.url)
    site.pages["/Port-reopens"] = page("Port reopens at last")
    gone, whole = sorted(crawl(f"{site.url}/feed text=yes private=yes"), key=lambda article: article["title"])
    assert (whole["title"], whole["content"]["body"]) == ("Port reopens", PARAGRAPH)
    assert whole["source"]["url"] == f"{site.url}/canonical/20"
    assert whole["source"]["published_date"] == "2025-03-04T09:00:00Z"
    assert "body" not in gone["content"]
    assert "HTTP 404" in crawl.log

    site.pages["/index"] = f"<sitemapindex><sitemap><loc>{site.url}/1.xml.gz</loc></sitemap></sitemapindex>"
    site.pages["/1.xml.gz"] = gzip.compress(b"<urlset><url><loc>/a</loc></url><url><loc>/b</loc></url></urlset>")
    site.pages |= {"/a": page("Ferry ordered"), "/b": (500, {}, "")}
    assert titles(crawl(f"{site.url}/index private=yes")) == ["Ferry ordered"]
    site.pages["/b"] = page("Crane falls")
    assert titles(crawl(f"{site.url}/index private=yes")) == ["Crane falls"]


def test_robots_txt_is_read_once_and_obeyed(crawl, site, new_site):
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /closed"
    site.pages |= {f"/{name}": rss(name) for name in ("open", "closed", "closed-but-ours")}
    down = new_site()
    down.pages = {"/robots.txt": (500, {}, ""), "/feed": rss("unread")}
    lines = f"{site.url}/open", f"{site.url}/closed", f"{site.url}/closed-but-ours robots=no", f"{down.url}/feed"
    assert titles(crawl(*lines)) == ["closed-but-ours", "open"]
    assert "robots.txt forbids it" in crawl.log
    assert len(site.visits_to("/robots.txt")) == 1
    assert not site.visits_to("/closed") + down.visits_to("/feed")


def test_requests_to_a_host_are_spaced_across_replicas(programs, site):
    site.pages = {f"/{n}": rss(str(n)) for n in range(4)}
    for paths in ("01", "23"):
        urls = [f"{site.url}/{n}" for n in paths]
        programs.start("crawler", "--pipe", *urls, env={"FORESAIL_CRAWL_HOST_DELAY": "200ms"})
    wait_until(lambda: len(site.visits) == 6, "two robots.txt and four feeds")
    assert site.visits[-1].time - site.visits[0].time > 4 * 0.2


def test_retry_after_closes_the_host_even_to_the_next_run(crawl, site, programs):
    replies = iter([(503, {"Retry-After": "1"}, ""), rss("Port reopens"), (429, {"Retry-After": "3600"}, "")])
    site.pages["/feed"] = lambda _: next(replies)
    assert titles(crawl(f"{site.url}/feed")) == ["Port reopens"]
    first, second = site.visits_to("/feed")
    assert second.time - first.time >= 0.99
    crawl(f"{site.url}/feed")
    visits = len(site.visits)
    crawl(f"{site.url}/other")
    assert (len(site.visits), crawl.status) == (visits, 1)
    assert "asked to be left alone" in health(programs)[f"{site.url}/other"]["error"]


def test_a_silent_host_holds_up_no_other(programs, site, new_site):
    silent = new_site()
    silent.pages = {f"/{n}": silent.hang for n in range(20)}
    site.pages["/feed"] = rss("Port reopens")
    urls = [silent.url + path for path in silent.pages] + [f"{site.url}/feed"]
    env = {"FORESAIL_CRAWL_HOST_DELAY": "1ms", "FORESAIL_CRAWL_TIMEOUT": "10m", "FORESAIL_CRAWL_CONNECTIONS": 5}
    crawler = programs.start("crawler", "--pipe", *urls, env=env)
    crawler.wait_for_log("Port reopens")
    assert crawler.stop() == 0


def test_no_dead_or_idle_feed_is_silent(crawl, site, programs):
    old = rss("Old").replace("</item>", "<pubDate>Tue, 04 Mar 2003 09:00:00 GMT</pubDate></item>")
    site.pages = {"/ok": rss("New"), "/old": old, "/empty": rss(), "/page": "<html><body>Moved</body></html>"}
    site.pages |= {"/slow": site.hang, "/loop": (302, {"Location": "/loop"}, "")}
    site.pages["/cut"] = (200, {"Content-Length": 9999}, rss("Cut"))
    crawl(*(f"{site.url}{path} private=yes" for path in [*site.pages, "/gone"]), FORESAIL_CRAWL_TIMEOUT="2s")
    rows = {url.removeprefix(site.url): row for url, row in health(programs).items()}
    assert [rows[path]["state"] for path in ("/ok", "/old", "/empty", "/cut")] == ["ok", "stale", "empty", "failing"]
    for path, error in {"/page": "web page", "/slow": "timed out", "/loop": "too many", "/gone": "HTTP 404"}.items():
        assert error in rows[path]["error"]
    shown = programs.run("foresail", "sources", "--problems").stdout
    assert "HTTP 404" in shown
    assert "/ok" not in shown
    assert crawl.status == 0


def test_fetched_content_cannot_lead_to_a_private_address(crawl, site):
    site.pages = {"/feed": rss("inside", site=site.url), "/inside": page("Inside")}
    site.pages["/moved"] = (302, {"Location": "/inside"}, "")
    site.pages["/"] = '<html><link rel="alternate" type="application/atom+xml" href="/inside"></html>'
    site.pages["/index"] = "<sitemapindex><sitemap><loc>/inside</loc></sitemap></sitemapindex>"
    assert titles(crawl(*(f"{site.url}{path} text=yes" for path in ("/feed", "/moved", "/", "/index")))) == ["inside"]
    assert not site.visits_to("/inside")
    assert crawl.log.count("is not a public address") == 4
    crawl(f"{site.url}/moved", FORESAIL_CRAWL_ALLOW_PRIVATE="true")
    assert site.visits_to("/inside")


def test_only_http_and_only_so_much_of_it(crawl, site, tmp_path):
    (tmp_path / "feed.xml").write_text(rss("From a file"))
    huge = gzip.compress(rss("Huge").encode() + b" " * (17 << 20), 1)
    site.pages = {"/file": (302, {"Location": (tmp_path / "feed.xml").as_uri()}, ""), "/huge.gz": huge}
    site.pages["/huge"] = (200, {"Content-Encoding": "gzip"}, huge)
    assert crawl(*(f"{site.url}{path} private=yes" for path in site.pages)) == []
    for problem in ("not http or https", "inflates to more than 16 MB", "larger than"):
        assert problem in crawl.log


def test_credentials_reach_their_own_host_and_nothing_else(crawl, site, new_site, programs):
    other = new_site()
    other.pages["/feed"] = rss("Port reopens").replace("</link>", "?token=sesame-1234</link>")
    site.pages["/feed?token=sesame-1234"] = (302, {"Location": f"{other.url}/feed"}, "")
    url = site.url.replace("//", "//reader:hunter2-pw@")
    lines = [f"{url}/{path}?token=sesame-1234 private=yes" for path in ("feed", "gone")] + [f"{url} nonsense"]
    articles = crawl(*lines, FORESAIL_LOG_LEVEL="debug")
    assert len(articles) == 1
    sent = site.visits_to("/feed?token=sesame-1234")[0].headers["Authorization"]
    assert sent == "Basic " + base64.b64encode(b"reader:hunter2-pw").decode()
    assert not any("Authorization" in visit.headers for visit in other.visits)
    everything = json.dumps([articles, health(programs)]) + crawl.log
    assert "hunter2" not in everything
    assert "sesame" not in everything


def test_requests_go_through_the_proxy(crawl, site, new_site):
    proxy = new_site()
    proxy.pages[f"{site.url}/feed"] = rss("Port reopens")
    assert titles(crawl(f"{site.url}/feed", http_proxy=proxy.url, no_proxy="", NO_PROXY="")) == ["Port reopens"]
    assert not site.visits


def test_the_list_and_the_watch_list_are_followed_while_running(programs, site, tmp_path):
    site.pages = {path: rss(f"From {path[-3:]}") for path in ("/one", "/two", "/q?s=AAA", "/q?s=BBB")}
    sources, watch = tmp_path / "sources.txt", tmp_path / "watch.txt"
    sources.write_text(f"{site.url}/one\n{site.url}/q?s={{ticker}}\n")
    watch.write_text("[companies]\nAAA\n")
    crawler = programs.start("crawler", "--pipe", env={"FORESAIL_SOURCES": sources, "FORESAIL_WATCH_FILE": watch})
    crawler.wait_for_log("From AAA")
    watch.write_text("[companies]\nBBB\n")
    sources.write_text(f"{site.url}/two interval=100ms\n{site.url}/q?s={{ticker}}\n{site.url}/x interval=soon\n")
    for text in ("From BBB", "From two", "sources.txt:3: interval"):
        crawler.wait_for_log(text)
    assert sorted(health(programs)) == [f"{site.url}/q?s=BBB", f"{site.url}/two"]

    sources.unlink()
    crawler.wait_for_log("the sources stay as they were")
    site.pages["/two"] = rss("Still polled")
    crawler.wait_for_log("Still polled")
    assert len(site.visits_to("/q?s=BBB")) == 1


def test_a_failing_feed_is_polled_ever_more_rarely(programs, site):
    programs.start("crawler", "--pipe", f"{site.url}/gone interval=100ms")
    wait_until(lambda: len(site.visits_to("/gone")) >= 5, "five polls")
    gaps = [b.time - a.time for a, b in itertools.pairwise(site.visits_to("/gone"))]
    assert gaps[3] >= 0.79


def test_saved_files_need_no_server(programs, tmp_path):
    (tmp_path / "feed").write_text("<rss><item><link>a?utm_source=x</link></item><item><title>T</title></item></rss>")
    (tmp_path / "page").write_text(page("Port reopens"))
    env = {"REDIS_URL": "redis://127.0.0.1:1"}
    files = "--parse", tmp_path / "feed", "--extract", tmp_path / "page", "--url", "https://example.com/x/"
    untitled, _, article = (line["value"] for line in json_lines(programs.run("crawler", *files, env=env).stdout))
    assert (untitled["title"], untitled["source"]["url"]) == ("", "https://example.com/x/a?utm_source=x")
    assert article["content"]["body"] == PARAGRAPH
    refused = programs.run("crawler", "--parse", tmp_path / "page", check=False)
    assert refused.returncode == 1
    assert "a web page, not a feed" in refused.stderr


@pytest.mark.parametrize("name", ["feeds", "feed-cases"])
def test_real_and_faulty_feeds_are_read_exactly(programs, name):
    folder = shared_path(f"data/{name}")
    for case in json_lines((folder / "expected.jsonl").read_text()):
        lines = json_lines(programs.run("crawler", "--parse", folder / case["file"]).stdout)
        articles = (line["value"] for line in lines)
        got = [(a["title"], a["source"]["url"] or None, a["source"]["published_date"]) for a in articles]
        assert got == [(e["title"], e["url"], e["published"]) for e in case["entries"]], case["file"]

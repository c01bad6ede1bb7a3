"""Crawled articles: their scores, their tickers, and the rolling rollups."""

import csv
import json
from datetime import datetime, timedelta

import pytest

from harness import EXAMPLES, ROOT, validate, values_on

NOW = datetime(2026, 3, 10, 12)
WATCH = {"FORESAIL_WATCH_FILE": EXAMPLES / "watch.txt"}


def scored(title, score, hours=0, story=None, **dedup):
    return {
        "title": title,
        "collected_at": f"{(NOW - timedelta(hours=hours)).isoformat()}Z",
        "overall_sentiment_score": score,
        "ticker_sentiment": [{"ticker": "NRVN", "ticker_sentiment_score": str(score)}],
        "dedup": {"story_id": story or title} | dedup,
    }


def analyse(programs, articles, **env):
    out = programs.pipe("sentiment-analyst", articles, env=env)
    records, rollups = values_on("sentiment.articles", out), values_on("sentiment.tickers", out)
    for record in records[:20]:
        validate("sentiment.articles", record)
    for rollup in rollups:
        validate("sentiment.tickers", rollup)
    return records, rollups


def labels(record):
    return {entry["ticker"]: entry["ticker_sentiment_label"] for entry in record["ticker_sentiment"]}


def test_a_headline_and_each_company_in_it_are_scored(programs):
    titles = [
        "Norvane profit jumps 40%, beating estimates",
        "Corvess shares plunge after profit warning",
        "Tamblin to hold its annual meeting on Tuesday",
        "Norvane gains as Corvess slumps",
        "Norvane slumps as Corvess gains",
        "Norvane股价大涨，Corvess股价暴跌",
    ]
    aside = {"title": "Freight rates rise", "summary": "Ports are busy. Shares of Corvess Inc. fell 9% on weak sales."}
    records, _ = analyse(programs, [*({"title": title} for title in titles), aside], **WATCH)
    assert [record["sentiment"]["label"] for record in records[:3]] == ["bullish", "bearish", "neutral"]
    assert labels(records[3]) == {"NRVN": "bullish", "CRVT": "bearish"}
    assert labels(records[4]) == {"NRVN": "bearish", "CRVT": "bullish"}
    assert labels(records[5]) == {"NRVN": "bullish", "CRVT": "bearish"}
    assert (labels(records[6]), records[6]["ticker_sentiment"][0]["relevance_score"]) == ({"CRVT": "bearish"}, 0.3)


def test_other_languages_are_scored_or_declined_with_the_reason(programs):
    with (ROOT / "models/sentiment/multilingual-check.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    articles = [{"title": row["headline"], "language": row["language"]} for row in rows]
    (*records, tamil), rollups = analyse(programs, [*articles, {"title": "$NRVN நிறுவனத்தின் லாபம் உயர்ந்தது"}])
    assert sum(r["sentiment"]["label"] == row["label"] for r, row in zip(records, rows, strict=True)) >= 0.75 * len(
        rows
    )
    assert tamil["sentiment"]["score"] is None and "'ta'" in tamil["sentiment"]["reason"]
    assert (labels(tamil), rollups) == ({"NRVN": "unknown"}, [])


def test_supplied_scores_win(programs):
    title = "$NRVN profit soars to a record"
    articles = [{"title": title, "overall_sentiment_score": "-0.7"}, {"title": title, "overall_sentiment_score": 9}]
    (supplied, unusable), _ = analyse(programs, articles)
    assert (supplied["sentiment"], labels(supplied)) == (
        {"score": -0.7, "label": "bearish", "engine": "supplied"},
        {"NRVN": "bearish"},
    )
    assert (unusable["sentiment"]["label"], unusable["sentiment"]["engine"]) == ("bullish", "builtin")


def test_another_classifier_is_read_by_its_own_labels(programs, tmp_path):
    folder = tmp_path / "contrary"
    folder.mkdir()
    for name in ("model.onnx", "vocab.txt"):
        (folder / name).symlink_to(ROOT / "models/sentiment/english" / name)
    (folder / "config.json").write_text(json.dumps({"id2label": {0: "Positive", 1: "Neutral", 2: "Negative"}}))
    (record,), _ = analyse(
        programs, [{"title": "$NRVN shares soar; $CRVT shares plunge"}], FORESAIL_SENTIMENT_MODEL=folder
    )
    assert (record["sentiment"]["engine"], labels(record)) == ("onnx:contrary", {"NRVN": "bearish", "CRVT": "bullish"})

    (folder / "config.json").write_text(json.dumps({"id2label": {0: "LABEL_0", 1: "LABEL_1", 2: "LABEL_2"}}))
    done = programs.run("sentiment-analyst", "--pipe", env={"FORESAIL_SENTIMENT_MODEL": folder}, check=False)
    assert done.returncode != 0 and "'LABEL_0' is no sentiment" in done.stderr


def test_names_are_linked_only_with_a_list_and_the_log_says_so(programs, tmp_path):
    companies = tmp_path / "companies.json"
    companies.write_text(json.dumps({"0": {"cik_str": 1, "ticker": "NRVN", "title": "NORVANE SHIPPING CORP /DE/"}}))
    article = {"title": "Norvane Shipping buys a rival of $CRVT", "overall_sentiment_score": 0}
    (record,), _ = analyse(programs, [article], FORESAIL_COMPANIES_FILE=companies)
    assert list(labels(record)) == ["NRVN", "CRVT"]
    for mirror in (None, "http://127.0.0.1:1"):
        done = programs.run("sentiment-analyst", "--pipe", stdin=article, env={"EDGAR_BASE_URL": mirror})
        assert "only cashtags" in done.stderr and '"NRVN"' not in done.stdout and '"CRVT"' in done.stdout


@pytest.mark.parametrize("order", [1, -1])
def test_a_story_counts_once_and_the_rollup_shows_the_change(programs, order):
    articles = [
        scored("Strike closes the port", -0.6, 48),
        *(scored(title, score, 0, "order") for title, score in [("Record order", 0.9), ("Ten ships sold", 0.7)]),
        scored("Record order", 0.9, 0, "order"),
    ][::order]
    analyse(programs, articles[:2])
    rollup = analyse(programs, articles[2:])[1][-1]
    assert rollup["sentiment_score"] == pytest.approx((0.8 - 0.6 * 0.25) / 1.25)
    assert (rollup["as_of"], rollup["story_count"], rollup["item_count"]) == ("2026-03-10T12:00:00Z", 2, 3)
    assert (rollup["previous_score"], rollup["previous_weight"], rollup["change"]) == (-0.6, 0.5, pytest.approx(1.12))

    shown = programs.run("foresail", "sentiment", "$nrvn").stdout
    assert "NRVN: bullish +0.520" in shown and "a change of +1.120" in shown and "Strike closes the port" in shown
    assert "has no news" in programs.run("foresail", "sentiment", "NONE").stdout


def test_a_correction_replaces_the_text_that_it_corrects(programs):
    (first,), _ = analyse(programs, [scored("Profit up", 0.8, story="s")])
    _, (rollup,) = analyse(programs, [scored("Profit down", -0.8, story="s", updates=first["uid"])])
    assert (rollup["sentiment_score"], rollup["item_count"]) == (-0.8, 1)


def test_a_tickers_news_is_bounded_and_one_story_cannot_fill_it(programs):
    flood = [scored(f"Report {n} of the order", 1, 0, "order") for n in range(500)]
    rollup = analyse(programs, [scored(f"Route {n} opens", 0, 1 + n) for n in range(450)] + flood)[1][-1]
    assert (rollup["item_count"], rollup["story_count"], rollup["revision"]) == (400, 389, 950)


def test_replicas_and_redelivery_count_each_article_once(kafka, programs):
    replicas = [programs.start("sentiment-analyst", env={"FORESAIL_BATCH_SIZE": 3}) for _ in range(2)]
    for partition in (0, 1):
        articles = [scored(f"Route {2 * n + partition} opens", partition) for n in range(20)]
        kafka.produce("news.filtered", articles, partition=partition)
    first = kafka.read_new("sentiment.articles", at_least=40)
    programs.wait_for("sentiment-analyst")
    assert [replica.stop() for replica in replicas] == [0, 0]

    kafka.rewind("sentiment-analyst", "news.filtered")
    programs.start("sentiment-analyst")
    again = kafka.read_new("sentiment.articles", at_least=40)
    programs.wait_for("sentiment-analyst")
    assert sorted(record.raw for record in again) == sorted(record.raw for record in first)
    last = kafka.read("sentiment.tickers")[-1]
    assert (last.key, last.value["revision"], last.value["story_count"], last.value["sentiment_score"]) == (
        b"NRVN",
        40,
        40,
        0.5,
    )

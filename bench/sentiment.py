"""Measures sentiment-analyst through --pipe: its labels, its ticker links, and the CPU time of a report.

scripts/fleet up --no-workers && eval "$(scripts/fleet env)"
python3 bench/sentiment.py ../shared/data [labels|languages|links|reports]... [--split train] [--show]
"""

import argparse
import csv
import json
import os
import random
import re
import resource
import subprocess
import uuid
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
WORKER = Path(os.environ.get("FORESAIL_BIN") or ROOT / "build/bin") / "sentiment-analyst"
LABELS = {"positive": "bullish", "neutral": "neutral", "negative": "bearish"}
CASHTAG = re.compile(r"\$([A-Z]{1,5}(?:\.[A-Z])?)\b")
SPELLED_TICKER = re.compile(rf"{CASHTAG.pattern}|\(\s*(?:[A-Za-z]+:\s*)?[A-Z.]{{1,5}}\s*\)")

Json = dict[str, Any]


def run(lines: Iterable[Json], **settings: str) -> bytes:
    env = {name: value for name, value in os.environ.items() if not name.startswith("EDGAR_")}
    env |= {"FORESAIL_NAMESPACE": f"bench{uuid.uuid4().hex[:8]}", "FORESAIL_LOG_LEVEL": "warning", **settings}
    stdin = "".join(json.dumps(line) + "\n" for line in lines).encode()
    return subprocess.run([WORKER, "--pipe"], input=stdin, env=env, stdout=subprocess.PIPE, check=True).stdout


def assess(articles: Iterable[Json], **settings: str) -> list[Json]:
    lines = map(json.loads, run(articles, **settings).splitlines())
    return [line["value"] for line in lines if line["topic"] == "sentiment.articles"]


def english(titles: Iterable[str]) -> list[Json]:
    return [{"title": title, "language": "en"} for title in titles]


def rows_of(args: argparse.Namespace, name: str) -> list[Json]:
    return list(map(json.loads, (args.data / "sentiment" / name / f"{args.split}.jsonl").read_bytes().splitlines()))


def print_f1(name: str, wanted: list[str], got: list[str]) -> None:
    hits = [want for want, label in zip(wanted, got, strict=True) if want == label]
    f1 = sum(2 * hits.count(label) / (wanted.count(label) + got.count(label)) for label in LABELS.values()) / 3
    print(f"{name:22} macro-F1 {f1:.3f} on {len(wanted)}")


def labels(args: argparse.Namespace) -> None:
    for name in ("sentfin", "tfns", "phrasebank", "fiqa"):
        rows = [row for row in rows_of(args, name) if not row.get("mixed")]
        got = [record["sentiment"]["label"] for record in assess(english(row["text"] for row in rows))]
        print_f1(name, [LABELS[row["label"]] for row in rows], got)

    # Few of these companies are on SEC's list, so each in turn is written as a cashtag.
    cases = [(row, name, LABELS[label]) for row in rows_of(args, "sentfin") for name, label in row["entities"].items()]
    records = assess(english(row["text"].replace(name, " $ZZZZ ") for row, name, _ in cases))
    got = [
        next(
            (e["ticker_sentiment_label"] for e in r["ticker_sentiment"] if e["ticker"] == "ZZZZ"),
            r["sentiment"]["label"],
        )
        for r in records
    ]
    print_f1("sentfin per company", [label for *_, label in cases], got)
    mixed = [i for i, (row, *_) in enumerate(cases) if row["mixed"]]
    print_f1("  where they differ", [cases[i][2] for i in mixed], [got[i] for i in mixed])


def languages(_: argparse.Namespace) -> None:
    with (ROOT / "models/sentiment/multilingual-check.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    got = [r["sentiment"]["label"] for r in assess({"title": r["headline"], "language": r["language"]} for r in rows)]
    print_f1("other languages", [row["label"] for row in rows], got)
    for language in dict.fromkeys(row["language"] for row in rows):
        right = [row["label"] == label for row, label in zip(rows, got, strict=True) if row["language"] == language]
        print(f"  {language} {sum(right)} of {len(right)}")


def feed_items(data: Path) -> list[Json]:
    return [
        item for path in sorted(data.glob("edgar/alphavantage/news_*")) for item in json.loads(path.read_text())["feed"]
    ]


def links(args: argparse.Namespace) -> None:
    """A link is right if the hidden tags have any share class of its company, and wrong even if they are incomplete."""
    companies = args.data / "edgar/mirror/files/company_tickers.json"
    ciks = {row["ticker"]: row["cik_str"] for row in json.loads(companies.read_text()).values()}
    posts = [(row["text"], CASHTAG.findall(row["text"])) for row in rows_of(args, "tfns")]
    headlines = [(item["title"], [e["ticker"] for e in item["ticker_sentiment"]]) for item in feed_items(args.data)]
    for name, tagged in (("tfns posts", posts), ("Alpha Vantage", headlines)):
        cases = [(SPELLED_TICKER.sub("", text), {ciks.get(t.replace(".", "-")) for t in tags}) for text, tags in tagged]
        # A tag that has left SEC's list, as FB has, cannot confirm or refute a link.
        cases = [(text, wanted) for text, wanted in cases if wanted and None not in wanted and text.strip()]
        articles = (article | {"overall_sentiment_score": 0} for article in english(text for text, _ in cases))
        right = made = covered = 0
        for (text, wanted), record in zip(cases, assess(articles, FORESAIL_COMPANIES_FILE=str(companies)), strict=True):
            wrong = [entry for entry in record["ticker_sentiment"] if ciks.get(entry["ticker"]) not in wanted]
            made += len(record["ticker_sentiment"])
            right += len(record["ticker_sentiment"]) - len(wrong)
            covered += len(record["ticker_sentiment"]) > len(wrong)
            if args.show and wrong:
                print("   ", [(entry["ticker"], entry["mention"]) for entry in wrong], text)
        print(
            f"{name:22} precision {right / made:.3f} of {made} links; {covered} of {len(cases)} texts got a right one"
        )


def cpu_ms(lines: list[Json]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(lines)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def reports(args: argparse.Namespace) -> None:
    """Whole items of Alpha Vantage's, about 2 kB each, under other headlines. Parsing and printing are included."""
    items = feed_items(args.data)[:100]
    real = [json.loads(line)["text"] for path in args.data.glob("sentiment/[st]*/train.jsonl") for line in path.open()]
    rng = random.Random(0)
    patterned = [f"Fund {n} Capital buys {rng.randrange(99999)} shares of Example Inc." for n in range(10_000)]
    start_up = min(cpu_ms([]) for _ in range(3))
    for name, titles in (("real headlines", real), ("one template", patterned)):
        for count, repeats in ((1_000, 10), (10_000, 2)):
            news = [
                rng.choice(items) | {"title": title, "time_published": "20260517T090000"} for title in titles[:count]
            ]
            request = {"request_id": "r", "as_of": "2026-05-17T12:00:00Z", "market_news": news}
            spent = min(cpu_ms([{"topic": "sentiment.requests", "value": request}] * repeats) for _ in range(3))
            print(f"{name:22} {count:6} items: {(spent - start_up) / repeats:.0f} ms of CPU")


def main() -> None:
    parts: dict[str, Callable[[argparse.Namespace], None]] = {
        f.__name__: f for f in (labels, languages, links, reports)
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--split", default="dev")
    parser.add_argument("--show", action="store_true", help="print each wrong link")
    args = parser.parse_args()
    for part in args.parts:
        parts[part](args)


if __name__ == "__main__":
    main()

"""Scores a side on the labelled sets, through Kafka."""

from pathlib import Path

from bench.side_by_side.rig import Json, Side, running
from bench.stories import crawled, pair_articles, pair_figures, rows

LABELS = {"positive": "bullish", "neutral": "neutral", "negative": "bearish"}


def score(side: Side, data: Path) -> Json:
    pairs, labelled = rows(data / "wf4/dedup-pairs.jsonl"), rows(data / "wf4/signals.jsonl")
    headlines = {f"h{n}": row for n, row in enumerate(rows(data / "sentiment/sentfin/dev.jsonl")) if not row["mixed"]}
    with running(side) as rig:
        rig.process(pair_articles(pairs))
        story_f1 = pair_figures(pairs, rig.read("news.filtered", "news.duplicates"))["F1"]
    with running(side) as rig:
        rig.process([crawled(row) for row in labelled])
        rig.process(
            [
                {"id": name, "title": row["text"], "content": {"language": "en"}, "source": {}}
                for name, row in headlines.items()
            ]
        )
        signals, moods = rig.read("signals.classified"), rig.read("sentiment.articles")

    types = [
        signals[r["id"]]["fssf_type"] in r["fssf_acceptable"] for r in labelled if r["is_signal"] and r["id"] in signals
    ]
    sorted_out = [signals[r["id"]]["is_signal"] == r["is_signal"] for r in labelled if r["id"] in signals]
    labels = [
        (LABELS[row["label"]], moods[name]["sentiment"]["label"]) for name, row in headlines.items() if name in moods
    ]
    f1 = [2 * labels.count((label, label)) / sum(pair.count(label) for pair in labels) for label in LABELS.values()]
    return {
        "story F1": story_f1,
        "type acceptable": sum(types) / len(types),
        "routine or not": sum(sorted_out) / len(sorted_out),
        "sentiment F1": sum(f1) / 3,
    }

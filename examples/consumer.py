"""Keeps the latest classification of each story in SQLite, and prints the signals: python consumer.py stories.db

Needs `pip install confluent-kafka`. It may be stopped or killed at any moment: the next run goes on from there, and
neither loses a record nor applies one twice. docs/topics.md has the rules that it follows.
"""

import argparse
import json
import os
import signal
import sqlite3
import sys
import threading
from typing import Any

from confluent_kafka import Consumer

SCHEMA_VERSION = 1
CREATE = """CREATE TABLE IF NOT EXISTS stories (
    story_id TEXT PRIMARY KEY, revision INTEGER, is_signal INTEGER, fssf_type TEXT, title TEXT)"""
# Comparing revisions makes a record harmless when it comes twice, or after a later one.
UPSERT = """INSERT INTO stories VALUES (?, ?, ?, ?, ?) ON CONFLICT (story_id) DO UPDATE
    SET revision = excluded.revision, is_signal = excluded.is_signal, fssf_type = excluded.fssf_type,
        title = excluded.title
    WHERE excluded.revision > revision"""


def apply(database: sqlite3.Connection, story_id: str, record: dict[str, Any]) -> None:
    if record["schema_version"] != SCHEMA_VERSION:
        sys.exit(f"cannot read schema_version {record['schema_version']}")
    row = (story_id, record["revision"], record["is_signal"], record["fssf_type"], record["title"])
    if database.execute(UPSERT, row).rowcount and record["is_signal"]:
        # A title is a stranger's text, and must not steer the terminal.
        title = "".join(letter if letter.isprintable() else " " for letter in record["title"])
        print(f"{record['priority']:<8}  {record['fssf_type']:<15}  {title}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", help="an SQLite file, which is created if need be")
    parser.add_argument("--group", default="example-consumer", help="a new group starts from the oldest record")
    arguments = parser.parse_args()
    namespace = os.environ.get("FORESAIL_NAMESPACE")
    prefix = f"{namespace}." if namespace else ""

    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())

    database = sqlite3.connect(arguments.database)
    database.execute(CREATE)
    consumer = Consumer(
        {
            "bootstrap.servers": os.environ.get("KAFKA_BOOTSTRAP_SERVERS", "127.0.0.1:9092"),
            "group.id": prefix + arguments.group,
            "isolation.level": "read_committed",  # Otherwise it would also see what a dying worker never committed.
            "auto.offset.reset": "earliest",
            "enable.auto.offset.store": False,  # An offset is committed only once its record is in the database.
            "auto.commit.interval.ms": 1000,
        }
    )
    consumer.subscribe([prefix + "signals.classified"])
    try:
        while not stopping.is_set():
            message = consumer.poll(0.5)
            if message is None:
                continue
            if error := message.error():
                print(error.str(), file=sys.stderr)
                continue
            with database:
                apply(database, (message.key() or b"").decode(), json.loads(message.value() or b""))
            consumer.store_offsets(message)
    finally:
        consumer.close()


if __name__ == "__main__":
    main()

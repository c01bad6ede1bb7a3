"""The example producer and consumer, run as docs/topics.md says, on either side of real workers."""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

from confluent_kafka import Producer

from harness import EXAMPLES, Worker, example_news, wait_until
from harness.programs import encode
from harness.waiting import TIMEOUT_S


def produce(programs, stdin):
    command = [sys.executable, EXAMPLES / "producer.py"]
    return subprocess.run(command, input=stdin, env=programs.environment(), capture_output=True, timeout=TIMEOUT_S)


def consume(kafka, programs, database, group):
    """Runs the consumer until it has applied every committed record, and returns what it printed."""
    last = {record.partition: record.offset for record in kafka.read("signals.classified")}
    command = [sys.executable, EXAMPLES / "consumer.py", database, "--group", group]
    consumer = Worker(command, programs.environment(), database.with_name(f"{group}.log"))
    programs.workers.append(consumer)

    def caught_up():
        assert consumer.process.poll() is None, consumer.log
        committed = kafka.committed(group, "signals.classified")
        return all(committed[partition] > offset for partition, offset in last.items())

    wait_until(caught_up, "the consumer")
    assert consumer.stop(signal.SIGINT) == 0
    return consumer.log


def stories(database):
    with closing(sqlite3.connect(database)) as connection:
        return {row[0]: row[1:] for row in connection.execute("SELECT story_id, revision, fssf_type FROM stories")}


def abort_a_record(kafka, value):
    producer = Producer(kafka.config | {"transactional.id": kafka.name("dying-worker")})
    producer.init_transactions(TIMEOUT_S)
    producer.begin_transaction()
    producer.produce(kafka.name("signals.classified"), encode(value), "aborted")
    producer.flush(TIMEOUT_S)
    producer.abort_transaction(TIMEOUT_S)


def test_the_consumer_ends_with_each_storys_latest_record_however_often_it_reads(kafka, programs, tmp_path):
    abort_a_record(kafka, {"schema_version": 1, "revision": 1, "is_signal": False, "fssf_type": "Trend", "title": "x"})
    done = produce(programs, (EXAMPLES / "news.jsonl").read_bytes())
    assert done.returncode == 0 and f"Sent {len(example_news())} articles".encode() in done.stdout
    for worker in ("dedup-filter", "signal-detector"):
        programs.start(worker)
    programs.wait_for("dedup-filter", "signal-detector")

    records = sorted(kafka.read("signals.classified"), key=lambda record: record.value["revision"])
    latest = {record.key.decode(): (record.value["revision"], record.value["fssf_type"]) for record in records}
    assert len(records) > len(latest) > 10

    database = tmp_path / "stories.db"
    printed = consume(kafka, programs, database, "first")
    assert stories(database) == latest
    assert printed.count("\n") == sum(record.value["is_signal"] for record in records) > 0
    assert consume(kafka, programs, database, "again") == ""
    assert stories(database) == latest


def test_the_producer_names_a_bad_line_and_sends_the_rest(kafka, programs):
    done = produce(programs, b'{"title": "One"}\n\nnot JSON\n{"title": "Two", "source": "A wire"}\n')
    assert done.returncode == 1 and b"line 3" in done.stderr
    assert sorted(article["title"] for article in kafka.values("news.raw")) == ["One", "Two"]

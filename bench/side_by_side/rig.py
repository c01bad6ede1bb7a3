"""Starts one side of the comparison in a namespace of its own, feeds it, and reads its meters."""

import os
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson
import redis
from confluent_kafka import OFFSET_BEGINNING, OFFSET_END, Consumer, KafkaError, Producer, TopicPartition

Json = dict[str, Any]
ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("FORESAIL_BIN") or ROOT / "build/bin")
WORKERS = ["dedup-filter", "signal-detector", "sentiment-analyst"]
PARTITIONS = 2


@dataclass(frozen=True)
class Side:
    name: str
    commands: list[list[str]]
    groups: list[str]
    settings: dict[str, str] = field(default_factory=dict)


def fleet(profile: str) -> Side:
    return Side(profile, [[str(BIN / worker)] for worker in WORKERS], WORKERS, {"FORESAIL_PROFILE": profile})


def dedup_filters(replicas: int) -> Side:
    return Side(WORKERS[0], [[str(BIN / WORKERS[0])]] * replicas, WORKERS[:1])


def python(max_tokens: int) -> Side:
    one_thread = {
        "OPENBLAS_NUM_THREADS": "1",
        "TOKENIZERS_PARALLELISM": "false",
    }  # Idle threads spin, which would count.
    return Side(
        "python", [[sys.executable, "-m", "bench.side_by_side.baseline", str(max_tokens)]], WORKERS[:1], one_thread
    )


def read_articles(paths: list[Path]) -> list[Json]:
    """In the contract's shape, and each link and headline once: a repeat would measure only the cheap path."""
    printed = subprocess.run([BIN / "foresail", "publish", "--dry-run", *paths], capture_output=True, check=True).stdout
    seen: set[str] = set()
    distinct = []
    for article in map(orjson.loads, printed.splitlines()):
        keys = {article["source"]["url"], article["title"]} - {""}
        if seen.isdisjoint(keys):
            distinct.append(article | {"id": article["uid"]})
        seen |= keys
    return distinct


@dataclass(frozen=True)
class Cost:
    cpu_s: float
    wall_s: float


class Rig:
    def __init__(self, side: Side, env: dict[str, str], processes: list[subprocess.Popen[bytes]]) -> None:
        self.side, self.env, self.processes = side, env, processes
        self.config: Json = {
            "bootstrap.servers": env["KAFKA_BOOTSTRAP_SERVERS"],
            "socket.nagle.disable": True,
            "log_level": 2,
        }
        self.producer = Producer(self.config | {"linger.ms": 0})
        self.redis: Any = redis.Redis.from_url(env["REDIS_URL"])
        self.sent = 0

    def foresail(self, *arguments: str) -> bytes:
        return subprocess.run([BIN / "foresail", *arguments], env=self.env, capture_output=True, check=True).stdout

    def topic(self, name: str) -> str:
        return f"{self.env['FORESAIL_NAMESPACE']}.{name}"

    def check_alive(self) -> None:
        if any(process.poll() is not None for process in self.processes):
            sys.exit(f"a process of the {self.side.name} side has died")

    def cpu_s(self) -> float:
        """Of the side's processes, every thread of them, and of Redis."""
        stats = [
            Path(f"/proc/{process.pid}/stat").read_text().rpartition(") ")[2].split() for process in self.processes
        ]
        server = self.redis.info("cpu")
        ticks = sum(int(stat[11]) + int(stat[12]) for stat in stats)
        return float(ticks / os.sysconf("SC_CLK_TCK") + server["used_cpu_sys"] + server["used_cpu_user"])

    def peak_mb(self) -> float:
        texts = [Path(f"/proc/{process.pid}/status").read_text() for process in self.processes]
        return sum(int(text.partition("VmHWM:")[2].split()[0]) for text in texts) / 1024

    def send(self, article: Json) -> None:
        self.sent += 1
        self.producer.produce(self.topic("news.raw"), orjson.dumps(article), partition=self.sent % PARTITIONS)

    def drain(self) -> None:
        self.producer.flush()
        command = [str(BIN / "foresail"), "status", "--wait", *(f"--worker={group}" for group in self.side.groups)]
        with subprocess.Popen(command, env=self.env, stderr=subprocess.DEVNULL) as waiting:
            try:
                while waiting.poll() is None:
                    self.check_alive()
                    time.sleep(0.02)
            finally:
                waiting.terminate()

    def process(self, articles: list[Json]) -> Cost:
        cpu_s, wall_s = self.cpu_s(), time.monotonic()
        for start in range(0, len(articles), 20000):
            for article in articles[start : start + 20000]:
                self.send(article)
            self.producer.flush()
        self.drain()
        return Cost(self.cpu_s() - cpu_s, time.monotonic() - wall_s)

    def consumer(self, topic: str, offset: int) -> Any:
        consumer = Consumer(
            self.config | {"group.id": self.topic("bench"), "enable.auto.commit": False, "enable.partition.eof": True}
        )
        consumer.assign([TopicPartition(self.topic(topic), number, offset) for number in range(PARTITIONS)])
        return consumer

    def records(self, consumer: Any) -> Iterator[Json]:
        """Up to the end of each partition."""
        unfinished = set(range(PARTITIONS))
        while unfinished:
            if (message := consumer.poll(1)) is None:
                continue
            if not message.error():
                yield orjson.loads(message.value())
            elif message.error().code() == KafkaError._PARTITION_EOF:
                unfinished.discard(message.partition())

    def read(self, *topics: str) -> dict[str, Json]:
        """The records on the topics, by their id."""
        return {
            record["id"]: record for topic in topics for record in self.records(self.consumer(topic, OFFSET_BEGINNING))
        }

    def latencies_ms(self, articles: list[Json], per_second: float) -> list[float]:
        """From when each article is due on news.raw until a read_committed reader has it from signals.classified."""
        consumer = self.consumer("signals.classified", OFFSET_END)
        list(self.records(consumer))
        arrived: dict[str, float] = {}
        done = threading.Event()

        def listen() -> None:
            while (message := consumer.poll(0.5)) is not None or not done.is_set():
                if message is not None and not message.error():
                    arrived[orjson.loads(message.value())["id"]] = time.monotonic()

        listener = threading.Thread(target=listen, daemon=True)
        listener.start()
        start = time.monotonic()
        due = {article["id"]: start + number / per_second for number, article in enumerate(articles)}
        for article in articles:
            time.sleep(max(0, due[article["id"]] - time.monotonic()))
            self.send(article)
        self.drain()
        done.set()
        listener.join()
        consumer.close()
        return sorted(1000 * (when - due[name]) for name, when in arrived.items())


@contextmanager
def running(side: Side) -> Iterator[Rig]:
    """Yields once the side has its models loaded and its partitions shared out, so that start-up is not measured."""
    own = {
        "FORESAIL_NAMESPACE": f"b{uuid.uuid4().hex[:8]}",
        "FORESAIL_PARTITIONS": str(PARTITIONS),
        "FORESAIL_LOG_LEVEL": "error",
    }
    rig = Rig(side, os.environ | side.settings | own, [])
    rig.redis.flushall()
    rig.foresail("topics")
    try:
        rig.processes += [subprocess.Popen(command, env=rig.env) for command in side.commands]
        while sum(row["replicas"] for row in orjson.loads(rig.foresail("status", "--json"))["workers"]) < len(
            side.commands
        ):
            rig.check_alive()
            time.sleep(0.5)
        time.sleep(3 * (len(side.commands) > len(side.groups)))  # A cooperative rebalance takes two rounds.
        rig.process(read_articles([ROOT / "examples/news.jsonl"]))
        yield rig
    finally:
        for process in rig.processes:
            process.terminate()
        for process in rig.processes:
            process.wait()

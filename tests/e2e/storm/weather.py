"""The faults, and the news that keeps coming while they strike. A seed fixes both, though not the timing."""

import itertools
import json
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor

from confluent_kafka import Producer

from harness import wait_until

from .crew import STAGES

POINTS = ("stored", "produced", "offsets", "committed")
EDGAR = "edgar-retriever"
PATIENCE_S = 600


def schedule(rng, count):
    """Faults as (action, target, detail). Each run of 30 holds every kind, and every kill point of every stage."""
    kinds = [("kill at", worker, point) for worker in STAGES for point in POINTS]
    kinds += [("kill at", EDGAR, "produced"), ("stop at", EDGAR, "stored")]
    kinds += [(action, worker, None) for worker in STAGES for action in ("kill", "scale up", "scale down")]
    kinds += [("stop", rng.choice(STAGES), None), ("restart", "redis", "stop")]
    faults = []
    while len(faults) < count:
        stops = [("stop at", worker, point) for worker, point in zip(STAGES, rng.sample(POINTS[:3], 3), strict=True)]
        restarts = [("restart", "redis", "kill"), ("restart", "kafka", "stop" if len(faults) % 60 else "kill")]
        faults += rng.sample(kinds + stops + restarts, 30)
    return faults[:count]


class Storm:
    def __init__(self, kafka, crew, newsroom, seed, fleet=None):
        self.kafka, self.crew, self.newsroom, self.fleet = kafka, crew, newsroom, fleet
        self.random = random.Random(seed)
        self.usual_sizes = dict(crew.sizes)
        self.articles, self.requests, self.traps, self.refusals = [], [], [], []
        self.producer = Producer(kafka.config | {"enable.idempotence": True, "log_level": 0})
        self.partitions = itertools.cycle(kafka.topics()["news.raw"])

    def feed(self, count, articles_per_request=20):
        for _ in range(count):
            article = self.newsroom.article()
            self.articles.append(article["id"])
            self._send("news.raw", article, partition=next(self.partitions))
            if EDGAR in self.crew.sizes and len(self.articles) % articles_per_request == 0:
                self.requests.append(f"r{len(self.requests)}")
                request = {"request_id": self.requests[-1], "query": "What are the risks?", "ticker": "ZAAA"}
                self._send("edgar.requests", request, key=self.requests[-1])
        self.producer.poll(0)

    def feed_until(self, condition, what):
        """A trickle, so that there is always work in flight for a fault to hit."""
        wait_until(lambda: condition() or self.feed(1), what, PATIENCE_S)

    def feed_for(self, seconds):
        end = time.monotonic() + seconds
        self.feed_until(lambda: time.monotonic() > end, "time to pass")

    def strike(self, action, target, detail):
        if action in ("kill at", "stop at"):
            trap = self.crew.shim.folder / f"{target}.{detail}.{action[:4]}"
            self.feed_until(lambda: not trap.exists(), f"the last {trap.name} to spring")
            self.traps.append(self.crew.shim.set_trap(target, detail, action[:4]))
        elif action in ("kill", "stop"):
            self.crew.signal_one(target, self.random, signal.SIGKILL if action == "kill" else signal.SIGSTOP)
        elif action in ("scale up", "scale down"):
            usual = self.usual_sizes[target]
            step = self.crew.sizes[target] + (1 if action == "scale up" else -1)
            self.crew.sizes[target] = max(1, min(usual + 1, step))
        else:
            with ThreadPoolExecutor() as pool:
                restart = pool.submit(lambda: (self.fleet(detail, target), self.fleet("start", target)))
                self.feed_until(restart.done, f"{target} to restart")
                restart.result()

    def settle(self):
        """Returns once every trap has sprung, and every worker has caught up."""
        self.feed_until(lambda: not any(trap.exists() for trap in self.traps), "the traps to spring")
        assert self.producer.flush(PATIENCE_S) == 0 and not self.refusals
        self.crew.programs.wait_for(*self.crew.sizes, timeout=3 * PATIENCE_S)

    def _send(self, topic, value, **options):
        def note(error, _):
            self.refusals += [error] if error else []

        self.producer.produce(self.kafka.name(topic), json.dumps(value), on_delivery=note, **options)

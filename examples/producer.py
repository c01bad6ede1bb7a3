"""Sends articles to Foresail from your own program: python producer.py < news.jsonl

Needs `pip install confluent-kafka`. Any Kafka client will do the same; docs/topics.md has the rules.
"""

import json
import os
import sys

from confluent_kafka import KafkaError, Message, Producer


def main() -> int:
    namespace = os.environ.get("FORESAIL_NAMESPACE")
    topic = f"{namespace}.news.raw" if namespace else "news.raw"
    producer = Producer(
        {
            "bootstrap.servers": os.environ.get("KAFKA_BOOTSTRAP_SERVERS", "127.0.0.1:9092"),
            "enable.idempotence": True,  # A retry then cannot write a second copy.
            "partitioner": "murmur2_random",  # As Foresail and Java's clients do.
            "message.max.bytes": 2 << 20,  # An article may be 1 MiB.
            "message.timeout.ms": 30_000,
        }
    )
    sent = failed = 0

    def delivered(error: KafkaError | None, _: Message) -> None:
        nonlocal sent, failed
        if error:
            failed += 1
            print(f"not sent: {error.str()}", file=sys.stderr)
        else:
            sent += 1

    for number, line in enumerate(sys.stdin.buffer, 1):
        if not line.strip():
            continue
        try:
            # Any key will do. The link keeps the versions of a page in order.
            source = json.loads(line).get("source")
            link = source.get("url") if isinstance(source, dict) else None
        except (ValueError, AttributeError):
            failed += 1
            print(f"not sent: line {number} is not a JSON object", file=sys.stderr)
            continue
        producer.produce(topic, line.strip(), key=link, on_delivery=delivered)
        if number % 1000 == 0:
            producer.flush()

    producer.flush()
    print(f"Sent {sent} articles to {topic}.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())

"""Checks messages against schemas/, finding each topic's schema as a client would: in the AsyncAPI file."""

import json
from functools import cache

import yaml
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

from .places import ROOT

SCHEMAS = ROOT / "schemas"


@cache
def asyncapi():
    return yaml.safe_load((SCHEMAS / "asyncapi.yaml").read_text())


@cache
def validator(file_name):
    files = {path.name: json.loads(path.read_text()) for path in SCHEMAS.glob("*.json")}
    registry = Registry().with_resources((name, Resource.from_contents(schema)) for name, schema in files.items())
    return Draft202012Validator(files[file_name], registry=registry)


def schema_of(topic):
    """The file name of the schema of a topic's values. A dead letter's is that of its --pipe form."""
    if topic.endswith(".dlq"):
        return "dead-letter.json"
    (message,) = asyncapi()["channels"][topic]["messages"].values()
    return asyncapi()["components"]["messages"][message["$ref"].rpartition("/")[2]]["payload"]["$ref"]


def problems(file_name, value):
    return [f"{error.json_path}: {error.message[:200]}" for error in validator(file_name).iter_errors(value)]


def validate(topic, value):
    """Fails the test unless value is a valid message for the topic."""
    found = problems(schema_of(topic), value)
    assert not found, f"not a valid message on {topic}:\n" + "\n".join(found) + f"\n{json.dumps(value)[:2000]}"


def validate_record(topic, record):
    """The same for a record from Kafka, headers included. A dead letter has only its headers checked."""
    dead = topic.endswith(".dlq")
    headers = asyncapi()["components"]["schemas"]["DeadLetterHeaders" if dead else "CloudEventHeaders"]
    Draft202012Validator(headers).validate(record.headers)
    if not dead:
        validate(topic, record.value)

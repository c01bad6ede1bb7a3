"""What the end-to-end tests stand on. conftest.py offers it as fixtures; docs/development.md has an example."""

from .fleet import Fleet
from .kafka import Kafka, Record
from .places import BIN, EXAMPLES, ROOT, SCRIPTS, example_news, shared_path
from .programs import Programs, Worker, json_lines, values_on
from .schemas import validate, validate_record
from .waiting import wait_until

__all__ = [
    "BIN",
    "EXAMPLES",
    "ROOT",
    "SCRIPTS",
    "Fleet",
    "Kafka",
    "Programs",
    "Record",
    "Worker",
    "example_news",
    "json_lines",
    "shared_path",
    "validate",
    "validate_record",
    "values_on",
    "wait_until",
]

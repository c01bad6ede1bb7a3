"""A running worker's HTTP endpoints, at the address that it logged."""

import re
from http.client import HTTPConnection

from .waiting import TIMEOUT_S


def port_of(worker):
    worker.wait_for_log("/metrics on http")
    return int(re.search(r"/metrics on http://[^\"]*:(\d+)", worker.log)[1])


def get(worker, path, method="GET"):
    """The status code and the body."""
    connection = HTTPConnection("127.0.0.1", port_of(worker), timeout=TIMEOUT_S)
    connection.request(method, path)
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def metrics(worker):
    """Each sample by its name less foresail_, with its own label's value if it has one: "records_in_total news.raw"."""
    samples = {}
    for line in get(worker, "/metrics")[1].splitlines():
        if not re.fullmatch(r"# (HELP \w+ .+|TYPE \w+ (counter|gauge|histogram))", line):
            match = re.fullmatch(r'foresail_(\w+)\{worker="[a-z-]+"(?:,\w+="([^"]*)")?\} (\S+)', line)
            assert match, f"not Prometheus's format: {line}"
            samples[" ".join(filter(None, match.group(1, 2)))] = float(match[3])
    return samples

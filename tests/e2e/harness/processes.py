"""What /proc says about the processes that a test started."""

import os
import socket
from contextlib import suppress
from pathlib import Path

TCP_LISTEN = "0A"


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except OSError:
        return False


def listening_addresses(pid):
    """The host part of each TCP address on which the process listens. IPv6 ones stay in the kernel's hex."""
    sockets = set()
    for descriptor in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            sockets.add(os.readlink(descriptor))
    rows = [line.split() for table in Path(f"/proc/{pid}/net").glob("tcp*") for line in table.read_text().splitlines()]
    hosts = [row[1].partition(":")[0] for row in rows if row[3] == TCP_LISTEN and f"socket:[{row[9]}]" in sockets]
    return [socket.inet_ntoa(bytes.fromhex(host)[::-1]) if len(host) == 8 else host for host in hosts]

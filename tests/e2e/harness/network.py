"""What a test needs to run a server of its own on 127.0.0.1."""

import socket
import subprocess
from contextlib import ExitStack

from .places import ROOT


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def self_signed(folder, name="server"):
    """Returns the files of a new certificate for 127.0.0.1 and of its key. The key's holds the certificate too."""
    certificate, key = folder / f"{name}.pem", folder / f"{name}.key"
    request = f"req -x509 -newkey rsa:2048 -noenc -subj /CN={name} -addext subjectAltName=IP:127.0.0.1".split()
    command = [ROOT / ".deps/env/bin/openssl", *request, "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    key.write_text(key.read_text() + certificate.read_text())
    return certificate, key

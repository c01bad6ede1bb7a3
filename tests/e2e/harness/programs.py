"""Runs Foresail's executables: to the end, as a pipe, or in the background."""

import json
import signal
import subprocess

import pytest

from .places import BIN, clean_environment
from .waiting import TIMEOUT_S, wait_until

# Outside services point at a closed loopback port unless a test gives them a stand-in.
NOWHERE = "http://127.0.0.1:1"


def encode(value):
    """Bytes and None stay as they are, a string becomes its UTF-8, and anything else its JSON."""
    if value is None or isinstance(value, bytes):
        return value
    return (value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)).encode()


def json_lines(text):
    # Not splitlines(), which also splits at characters that JSON strings may hold, such as U+2028.
    return [json.loads(line) for line in text.split("\n") if line]


def values_on(topic, lines):
    """The values of the --pipe lines on one topic."""
    return [line["value"] for line in lines if line["topic"] == topic]


class Worker:
    """A running executable, whose output goes to a file."""

    def __init__(self, command, env, log_path):
        self.log_path = log_path
        with log_path.open("wb") as log:
            self.process = subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    @property
    def log(self):
        return self.log_path.read_text(errors="replace")

    def wait_for_log(self, text):
        def logged():
            running = self.process.poll() is None
            found = text in self.log
            assert found or running, f"{self.log_path.stem} exited without logging {text!r}"
            return found

        wait_until(logged, f"{text!r} in {self.log_path.name}")

    def stop(self, sig=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(sig)
        return self.process.wait(TIMEOUT_S)

    def kill(self):
        self.stop(signal.SIGKILL)


class Programs:
    """Every call takes `env`, which is laid over self.env; a value of None there unsets the variable."""

    def __init__(self, namespace, folder):
        self.folder = folder
        self.workers = []
        self.env = clean_environment() | {
            "FORESAIL_NAMESPACE": namespace,
            "FORESAIL_PARTITIONS": "2",
            "KAFKA_BOOTSTRAP_SERVERS": "127.0.0.1:1",
            "REDIS_URL": "redis://127.0.0.1:1",
            "EDGAR_BASE_URL": NOWHERE,
            "ALPHAVANTAGE_BASE_URL": NOWHERE,
        }

    def environment(self, env=None):
        return {name: str(value) for name, value in (self.env | (env or {})).items() if value is not None}

    def run(self, program, *args, stdin=b"", env=None, check=True, timeout=TIMEOUT_S):
        """Runs to the end. The result's stdout and stderr are text, and stdout must be valid UTF-8."""
        command = _command(program, args)
        done = subprocess.run(
            command, input=encode(stdin), env=self.environment(env), capture_output=True, timeout=timeout
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode(errors="replace")
        assert not check or done.returncode == 0, f"{program} exited with {done.returncode}:\n{done.stderr}"
        return done

    def pipe(self, worker, lines, *args, env=None, timeout=TIMEOUT_S):
        """Feeds lines (objects, or raw text or bytes) to `worker --pipe`. Returns its {topic, key, value} lines."""
        stdin = b"".join(encode(line) + b"\n" for line in lines)
        return json_lines(self.run(worker, "--pipe", *args, stdin=stdin, env=env, timeout=timeout).stdout)

    def start(self, program, *args, env=None):
        """Starts it in the background. It is killed when the test ends, and its log shown if the test fails."""
        log_path = self.folder / f"{program}.{len(self.workers) + 1}.log"
        self.workers.append(Worker(_command(program, args), self.environment(env), log_path))
        return self.workers[-1]

    def wait_for(self, *workers, timeout=TIMEOUT_S):
        """Waits until these workers have committed everything on their inputs."""
        self.run("foresail", "status", "--wait", *(f"--worker={worker}" for worker in workers), timeout=timeout)

    def close(self):
        for worker in self.workers:
            worker.kill()
            print(f"--- {worker.log_path.name}\n{worker.log[-4000:]}")


def _command(program, args):
    if not (BIN / program).exists():
        pytest.fail(f"{BIN / program} is not built; run scripts/setup")
    return [BIN / program, *map(str, args)]

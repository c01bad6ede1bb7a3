"""Worker replicas under a supervisor, which replaces the killed and wakes the stopped once their session is over."""

import signal
import threading
import time
from pathlib import Path

STAGES = ("dedup-filter", "signal-detector", "sentiment-analyst")
# Past the session timeout and the transaction timeout, both 8 s.
STOPPED_FOR_S = 11
# Questions name a company that is not in it, so each is answered at once and EDGAR is not needed.
COMPANIES = Path(__file__).with_name("companies.json")


def _status_field(replica, name):
    lines = Path(f"/proc/{replica.process.pid}/status").read_text().splitlines()
    return next((line.split()[1] for line in lines if line.startswith(f"{name}:")), None)


class Crew:
    """`spared` workers have one more replica that is never harmed, so that its memory can be watched."""

    def __init__(self, programs, shim, sizes, spared=(), env=None):
        self.programs, self.shim, self.env = programs, shim, {"FORESAIL_COMPANIES_FILE": COMPANIES} | (env or {})
        self.sizes = dict(sizes)
        self.spared = {worker: programs.start(worker, env=self.env) for worker in spared}
        self.replicas = {worker: [] for worker in sizes}
        self.leaving, self.stopped_at = [], {}
        self.unexpected_exits = []
        self.lock, self.ending = threading.Lock(), threading.Event()
        self.thread = threading.Thread(target=self._supervise)

    def __enter__(self):
        self._round()
        self.thread.start()
        return self

    def __exit__(self, *_):
        self.ending.set()
        self.thread.join()
        self.unexpected_exits += [r.log[-500:] for r in self.spared.values() if r.process.poll() is not None]

    def everyone(self):
        with self.lock:
            return [*self.spared.values(), *(replica for group in self.replicas.values() for replica in group)]

    def signal_one(self, worker, rng, number):
        with self.lock:
            rng.choice(self.replicas[worker]).process.send_signal(number)

    def resident_mb(self):
        return {worker: int(_status_field(replica, "VmRSS")) / 1024 for worker, replica in self.spared.items()}

    def _supervise(self):
        while not self.ending.wait(0.1):
            self._round()

    def _round(self):
        with self.lock:
            self.leaving = self._survivors(self.leaving, expected=(0, -signal.SIGKILL, -signal.SIGTERM))
            for worker, size in self.sizes.items():
                group = self.replicas[worker] = self._survivors(self.replicas[worker], expected=(-signal.SIGKILL,))
                while len(group) < size:
                    group.append(self.programs.start(worker, env=self.shim.env(worker) | self.env))
                while len(group) > size:
                    self.leaving.append(group.pop(0))
                    self.leaving[-1].process.terminate()

    def _survivors(self, group, expected):
        living = []
        for replica in group:
            if (code := replica.process.poll()) is None:
                living.append(replica)
                self._wake_if_due(replica)
            elif code not in expected:
                self.unexpected_exits.append(f"{replica.log_path.name} exited with {code}: {replica.log[-500:]}")
        return living

    def _wake_if_due(self, replica):
        if _status_field(replica, "State") != "T":
            return
        if time.monotonic() - self.stopped_at.setdefault(replica, time.monotonic()) > STOPPED_FOR_S:
            del self.stopped_at[replica]
            replica.process.send_signal(signal.SIGCONT)

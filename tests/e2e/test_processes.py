"""scripts/lib/process.sh and ports.sh: what they record is whole whenever it is read, however the writer ends."""

import os
import signal
import subprocess
import sys
from pathlib import Path

from harness import SCRIPTS, wait_until
from harness.processes import alive
from harness.waiting import TIMEOUT_S


def shell(fleet, commands):
    """Starts Bash in a process group of its own, with the scripts' functions loaded."""
    loading = 'for part in common process ports; do source "$0/lib/$part.sh"; done'
    return subprocess.Popen(["bash", "-c", f"{loading}\n{commands}", SCRIPTS], env=fleet.env, start_new_session=True)


def test_a_reader_never_finds_a_pid_or_a_port_half_written(own_fleet):
    restarts = "for _ in {1..100}; do choose_port redis 0 >/dev/null; process_start redis true; done"
    records = [own_fleet.home / "pids" / "redis.pid", own_fleet.home / "ports" / "redis"]
    seen = set()
    with shell(own_fleet, restarts) as writer:
        while writer.poll() is None:
            seen.update(path.read_text() for path in records if path.exists())

    assert writer.returncode == 0 and len(seen) > 1
    assert all(text.endswith("\n") and text.split()[0].isdigit() for text in seen)


def test_a_process_that_ends_at_once_is_recorded_as_dead(own_fleet):
    too_late = "process_identity() { false; }; process_start redis true"
    assert shell(own_fleet, too_late).wait(TIMEOUT_S) == 0

    assert own_fleet.pids().keys() == {"redis"}
    assert "redis has died" in own_fleet("status", check=False).stderr


def test_a_process_can_be_stopped_though_its_starter_was_interrupted_while_recording_it(own_fleet):
    # The first mv is ended by a signal to its whole group, once the process has left that group.
    commands = """
        mv() {
            unset -f mv
            until [[ -s $(log_file redis) ]]; do sleep 0.01; done
            sh -c 'kill -s TERM 0'
        }
        process_start redis sh -c 'echo detached; exec sleep 600'
    """
    assert shell(own_fleet, commands).wait(TIMEOUT_S) == 128 + signal.SIGINT

    pid = own_fleet.pids()["redis"]
    assert alive(pid)
    own_fleet("down")
    assert not alive(pid) and os.listdir(own_fleet.home / "pids") == []


def test_a_process_counts_as_running_until_its_last_thread_has_ended(own_fleet):
    """Or a server that is restarted at once finds its port taken, and moves away from its clients."""
    outlives_main = "import ctypes, os, threading; threading.Thread(target=os.read, args=(0, 1)).start()"
    command = [sys.executable, "-c", f"{outlives_main}; ctypes.CDLL(None).pthread_exit(None)"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        check = f"process_identity {process.pid}"
        wait_until(lambda: ") Z " in Path(f"/proc/{process.pid}/stat").read_text(), "its main thread to end")
        assert shell(own_fleet, check).wait(TIMEOUT_S) == 0
        process.kill()
        wait_until(lambda: shell(own_fleet, check).wait(TIMEOUT_S) == 1, "it to count as ended")

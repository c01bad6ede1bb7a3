"""Builds shim.c, and sets its traps."""

import subprocess
from pathlib import Path

from harness import ROOT


class Shim:
    def __init__(self, folder):
        self.folder = folder
        self.library = folder / "shim.so"
        source, headers = Path(__file__).with_name("shim.c"), ROOT / ".deps/env/include"
        command = ["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", "-isystem", headers, "-o", self.library, source]
        subprocess.run(command, check=True)

    def env(self, worker):
        return {
            "LD_PRELOAD": self.library,
            "SHIM_TRAPS": self.folder / worker,
            "ASAN_OPTIONS": "verify_asan_link_order=0",
        }

    def set_trap(self, worker, point, signal_name):
        """Returns a file that exists until a replica springs the trap."""
        trap = self.folder / f"{worker}.{point}.{signal_name}"
        trap.touch()
        return trap

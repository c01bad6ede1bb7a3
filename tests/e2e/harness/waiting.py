"""Tests wait for a condition, never for a fixed time."""

import time

import pytest

# Generous, since only a failing test waits this long.
TIMEOUT_S = 90


def wait_until(condition, what, timeout=TIMEOUT_S):
    """Returns condition's first true result. `what` completes "gave up waiting for ..."."""
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"gave up waiting for {what} after {timeout} s")
        time.sleep(0.05)
    return result

"""Polling with a deadline, so that what never happens is a failure and not a hang."""

import time

PATIENCE = 60


def wait_for(condition, seconds=PATIENCE, every=0.02):
    """Returns the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition.__qualname__} did not hold within {seconds} s")
        time.sleep(every)
    return value

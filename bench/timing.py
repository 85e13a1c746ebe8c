"""Times a call, and checks its answer."""

import time
from collections.abc import Callable


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def expect(what: str, actual: object, expected: object) -> None:
    """Stops the run: the time that a wrong answer took means nothing."""
    if actual != expected:
        raise RuntimeError(f"Expected {what} to be {expected}, but it is {actual}.")

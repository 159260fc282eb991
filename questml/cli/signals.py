"""Lets a player save the game and restore the terminal when it is told to stop."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def ending_on_signals() -> Iterator[None]:
    """Being told to stop, or losing the terminal, unwinds as any other way out does."""

    def stop(number: int, frame: object) -> None:
        raise SystemExit(128 + number)

    before = {}
    for number in (getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)):
        with suppress(ValueError):  # Only the main thread may.
            before[number] = signal.signal(number, stop)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)

"""The time, as a quest can ask for it."""

import time
from collections.abc import Callable
from typing import NamedTuple


class Moment(NamedTuple):
    """Whole seconds of play, the time of day as `14:05:00`, and the day of the week with Monday as 0."""

    seconds: int = 0
    time: str = "12:00:00"
    weekday: int = 0


Clock = Callable[[], Moment]


def stopped_clock() -> Moment:
    return Moment()


def in_whole_seconds(clock: Clock) -> Clock:
    """A caller's clock may count in fractions, as those of `time` do."""

    def now() -> Moment:
        seconds, time_of_day, weekday = clock()
        return Moment(int(seconds), str(time_of_day), int(weekday))

    return now


def running_clock(seconds_played: int = 0) -> Clock:
    started = time.monotonic() - seconds_played

    def now() -> Moment:
        local = time.localtime()
        return Moment(int(time.monotonic() - started), time.strftime("%H:%M:%S", local), local.tm_wday)

    return now

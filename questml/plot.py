"""Plot files in two calls: `play(parse(source))`."""

from collections.abc import Iterable

from questml.loading import loads
from questml.model.quest import Quest

__all__ = ["parse", "play"]


def parse(source: str | Iterable[str]) -> Quest:
    """Read a plot from its text, or from its lines, such as an open file. Raises ReadError."""
    return loads(source if isinstance(source, str) else "\n".join(line.rstrip("\r\n") for line in source), "plot")


def play(quest: Quest) -> None:
    """Play line by line on stdin and stdout, up to an ending or the end of the input. A mistyped move asks again."""
    from questml.terminal.plain import PlainPlayer
    from questml.terminal.session import Session, Settings

    session = Session(quest, Settings())
    session.begin()
    PlainPlayer(session, stop_at_end=True).run()

"""The tree of a scene's content, with every template filled in."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

NO_SOURCE = "none"


class Medium(NamedTuple):
    """An `image`, `music` or `embed`. `source` is looked up from `chapter`; `text` describes an image."""

    kind: str
    source: str
    text: str = ""
    classes: str = ""
    chapter: str = ""
    loop: bool = False
    merge: bool = False


class Box(NamedTuple):
    """Parts in an element: one of the kinds of `model.steps.Markup`, `choice` in text, `hint` or `include`.

    The nth `choice` of a scene belongs to its nth inline offer.
    """

    kind: str
    classes: str
    children: tuple[Part, ...]
    attributes: tuple[tuple[str, str], ...] = ()


# A string directly in a scene or an include is a whole text that has neither class nor markup.
Part = str | Box | Medium


PARAGRAPH: Final = Box("paragraph", "", ())
GLUE: Final = Box("glue", "", ())


def media_in(parts: Iterable[Part]) -> Iterator[Medium]:
    for part in parts:
        if isinstance(part, Medium):
            yield part
        elif isinstance(part, Box):
            yield from media_in(part.children)


def tags_in(parts: Iterable[Part]) -> Iterator[str]:
    for box in (part for part in parts if isinstance(part, Box)):
        if box.kind == "tag":
            if words := "".join([each for each in box.children if isinstance(each, str)]).split():
                yield " ".join(words)
        elif box.kind != "choice":
            yield from tags_in(box.children)


def shown_parts(parts: Sequence[Part], carried: tuple[Medium, ...]) -> tuple[Part, ...]:
    """A scene's own parts, after the default image and music unless it has its own."""
    own = {medium.kind for medium in media_in(parts)} if carried else ()
    return (*(medium for medium in carried if medium.kind not in own), *parts)

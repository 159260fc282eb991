"""All that a player sees and hears of a scene, as lines of text that can be compared and kept in a walk.

Words in a style read `[words](emphasis, link to ADDRESS)`. What has no words stands in round brackets.
"""

import posixpath
from collections.abc import Iterable
from itertools import count, groupby

from questml.diagnostics import TurnError
from questml.engine.inspection import class_styles
from questml.engine.layout import DEFAULT_CLASSES, Block, Cell, Line, Span, Table, label_line
from questml.engine.offer import Offer
from questml.engine.parts import Box, Medium, media_in
from questml.engine.scene import Scene
from questml.expressions.values import name_key
from questml.files.folders import is_url
from questml.model.building import STYLE_DEFAULTS
from questml.model.quest import About
from questml.walks.screens import screens_at, show_screen

_TABLE_KINDS = ("table", "caption", "tr", "th", "td")


def appearance(scene: Scene, *, title_page: bool = True) -> list[str]:
    """Two scenes look alike if these are equal, however their parts are nested. A file is known by its name."""
    used: set[str] = set()
    lines = [line for block in scene.blocks for line in _block(block, used)]
    numbers = count(1)
    lines += [_offer(0 if offer.op.kind == "greyed" else next(numbers), offer, used) for offer in scene.offers]
    if scene.ended:
        lines.append(f"(the end: {scene.ending})" if scene.ending else "(the end)")
    lines += screen_lines(scene, used)
    # An embedded file may use any class, and the page itself those that start with "qml".
    has_embed = any(medium.kind == "embed" for medium in media_in(scene.parts))
    styles = [
        f"(class {name}: {' '.join(css.split())})"
        for name, css in sorted(_class_styles(scene).items())
        if css and (has_embed or name in used or name.startswith("qml"))
    ]
    return [*_page(scene, title_page), *styles, *lines]


def screen_lines(scene: Scene, used: set[str]) -> list[str]:
    """What each screen shows there, with its dice at their lowest."""
    lines = []
    for _, screen in sorted(screens_at(scene).items()):
        name, _, shown = show_screen(scene, screen)
        if isinstance(shown, TurnError):
            lines.append(f"(screen {name} fails)")
        else:
            dice = [f"rolls a die from {roll.low} to {roll.high}" for roll in shown.rolls]
            lines.append(f"({', '.join([f'screen {name}', *dice])})")
            lines += [line for block in shown.blocks for line in _block(block, used)]
    return lines


def look_alike(one: Scene, other: Scene, *, title_page: bool) -> bool:
    """Scenes that are made of the same parts need no layout."""

    def ingredients(scene: Scene) -> object:
        offers = [(offer.content, offer.classes, offer.input, offer.op.kind, offer.hint) for offer in scene.offers]
        page = _page(scene, title_page)
        return scene.parts, offers, scene.ending or "", screen_lines(scene, set()), page, _class_styles(scene)

    if ingredients(one) == ingredients(other):
        return True
    return appearance(one, title_page=title_page) == appearance(other, title_page=title_page)


def _page(scene: Scene, title_page: bool) -> list[str]:
    """The style of the page and, at the first scene, the title page."""
    main, chapter = scene.quest.main, scene.quest.chapter_or_main(scene.position.place.chapter)
    if scene.position.last and main.style == chapter.style == STYLE_DEFAULTS:
        return []
    is_shown = title_page and not scene.position.last
    about = dict(main.about._asdict().items() - About()._asdict().items()) if is_shown else {}
    style = dict(main.style.items() - STYLE_DEFAULTS.items()) | dict(chapter.style.items() - STYLE_DEFAULTS.items())
    return [f"({key}: {' '.join(value.split())})" for key, value in sorted((about | style).items())]


def _class_styles(scene: Scene) -> dict[str, str]:
    quest = scene.quest
    has_classes = quest.main.classes or quest.chapter_or_main(scene.position.place.chapter).classes
    return class_styles(quest, scene.position) if has_classes else {}


def _block(block: Block, used: set[str]) -> list[str]:
    match block:
        case Line():
            return [_line(block, used)]
        case Table():
            rows = (" | ".join(_cell(cell, used) for cell in row) for row in block.rows)
            return [f"(table) {_line(block.caption, used, _TABLE_KINDS)}".rstrip(), *(f"(row) {row}" for row in rows)]
        case Medium():
            return [_medium(block, used)]


def _line(line: Line, used: set[str], inside: Iterable[str] = ()) -> str:
    """`inside` are the kinds of elements around it, whose default classes go without saying."""

    def notes(span: Span) -> str:
        implied = [DEFAULT_CLASSES.get(kind) for kind in (*inside, *span.styles, *["choice"] * bool(span.choice))]
        classes = _classes((name for name in span.classes if name not in implied), used)
        link = [] if span.link is None else [f"link to {span.link}"]
        return ", ".join([*sorted(span.styles), *classes, *link, *[f"choice {span.choice}"] * bool(span.choice)])

    runs = ((noted, "".join(span.text for span in spans)) for noted, spans in groupby(line.spans, notes))
    return "".join(f"[{words}]({noted})" if noted else words for noted, words in runs)


def _cell(cell: Cell, used: set[str]) -> str:
    spans = [f"{size} {unit}" for size, unit in ((cell.rowspan, "rows"), (cell.colspan, "columns")) if size > 1]
    return _noted(_line(cell.line, used, _TABLE_KINDS), ["header"] * cell.header + spans)


def _medium(medium: Medium, used: set[str]) -> str:
    source = medium.source
    if not is_url(source):
        source = posixpath.normpath(posixpath.join(posixpath.dirname(medium.chapter), source))
    notes = [f'"{medium.text}"'] * bool(medium.text) + ["loops"] * medium.loop + ["merged"] * medium.merge
    return f"({', '.join([f'{medium.kind} {source}', *notes, *_classes(medium.classes.split(), used)])})"


def _offer(number: int, offer: Offer, used: set[str]) -> str:
    words = _line(label_line([Box("text", "", offer.content)]), used)
    label = " ".join(
        [
            f"{number}. {words}" if number else f"(greyed) {words}",
            *(_medium(medium, used) for medium in media_in(offer.content)),
        ]
    )
    return _noted(
        label,
        ["typed"] * offer.input + [f"hint: {offer.hint}"] * bool(offer.hint) + _classes(offer.classes.split(), used),
    )


def _classes(names: Iterable[str], used: set[str]) -> list[str]:
    keys = list(dict.fromkeys(map(name_key, names)))
    used.update(keys)
    return [f"class {key}" for key in keys]


def _noted(words: str, notes: list[str]) -> str:
    return f"{words} ({', '.join(notes)})" if notes else words

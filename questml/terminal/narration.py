"""What both players and the transcript say about a turn, beyond the quest's own text."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby

from questml.debugging.inspecting import shown
from questml.debugging.playthrough import mark_at
from questml.diagnostics import Diagnostic, MoveError, TurnError, counted, printable
from questml.engine.layout import Block, Line, Span
from questml.engine.parts import Medium
from questml.engine.saves.moves import as_move
from questml.engine.scene import Scene
from questml.engine.snapshot import Arrival, Snapshot
from questml.engine.translating.phrases import as_typed
from questml.engine.turn import Engine
from questml.terminal.lines import choices_text, medium_text, move_text

# The code of a notice that gives the value of an expression.
VALUE = "value"


def how_reached(snapshot: Snapshot) -> str:
    """The move that led to a snapshot, or what its author did to get there. Nothing for the first."""
    if snapshot.label or not isinstance(snapshot, Arrival):
        translation = snapshot.scene.quest.translation
        return move_text(
            _label_today(snapshot), as_typed(translation, snapshot.typed) if translation else snapshot.typed
        )
    if snapshot.held:
        return "set " + ", ".join(f"{key} = {shown(snapshot.entry.get(key))}" for key in snapshot.held)
    mark = mark_at(snapshot)
    return f"go to {snapshot.entry.place}{mark and '.'}{mark}" if snapshot.before else ""


def _label_today(snapshot: Snapshot) -> str:
    """A save has the label as it was chosen, perhaps in another language than its scenes are shown in now."""
    before = snapshot.before
    if isinstance(snapshot, Arrival) and isinstance(before, Arrival):
        labels = [offer.label for offer in before.scene.choices]
        with suppress(MoveError, TurnError):
            if snapshot.label not in labels:
                return labels[as_move(Engine.of(snapshot.scene.quest), before, snapshot).number - 1]
    return snapshot.label


def blocks_of(snapshot: Snapshot) -> list[Block]:
    """A scene's blocks, without the default image and music that the scene before had too."""
    known = snapshot.before.scene.position.carried if snapshot.before else ()
    return [block for block in snapshot.scene.blocks if not (isinstance(block, Medium) and block in known)]


def screen_blocks(screen: Scene) -> list[Block]:
    """Without the default image and music, which are the scene's."""
    return [block for block in screen.blocks if not (isinstance(block, Medium) and block in screen.carried)]


def screen_text(screen: Scene) -> str:
    return "\n".join(map(_block_text, screen_blocks(screen)))


def scene_text(snapshot: Snapshot) -> str:
    """With its media, the addresses of its links, and its choices, of which those in the text are marked there."""
    text = "\n".join(map(_block_text, blocks_of(snapshot)))
    return f"{text}\n\n{choices_text(snapshot.scene)}".lstrip("\n")


def _block_text(block: Block) -> str:
    if isinstance(block, Medium):
        return f"[{medium_text(block)}]"
    if not isinstance(block, Line):
        return block.text
    text = ""
    for spans, choice, address in marked_runs(block):
        text += "".join(span.text for span in spans)
        text += (f"[{choice}]" if choice else "") + (f" <{address}>" if address else "")
    return text


def marked_runs(line: Line) -> Iterator[tuple[list[Span], int, str]]:
    """A line's spans in runs, each with what is shown after it, if anything: a choice's number, a link's address."""
    for (link, choice), run in groupby(line.spans, lambda span: (span.link, span.choice)):
        spans = list(run)
        yield spans, choice or 0, link if link and link != "".join(span.text for span in spans) else ""


def notice_text(notice: Diagnostic) -> str:
    """A fault in the quest as a compiler gives it, a value as it is, and anything else as a sentence."""
    text = notice.message
    if notice.location:
        text = str(notice)
    elif notice.code != VALUE:
        text = f"{text[:1].upper()}{text[1:]}{'' if text.endswith(('.', '?', '!')) else '.'}"
    return printable(text)


def endings_text(found: int, is_new: bool) -> str:
    if is_new:
        return (
            "This is the first ending that you have found." if found == 1 else f"A new ending: you have found {found}."
        )
    return f"You have found {counted(found, 'ending')} so far."

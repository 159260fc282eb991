"""A scene, and the debug panel beside it, as rows."""

from itertools import groupby

from questml.debugging.inspecting import Fact
from questml.engine.inspection import class_styles
from questml.engine.layout import Block, Line, Span, Table
from questml.engine.parts import Medium
from questml.engine.scene import Scene
from questml.engine.snapshot import Snapshot
from questml.expressions.values import name_key
from questml.model.quest import Quest
from questml.terminal.lines import medium_text
from questml.terminal.narration import blocks_of, how_reached, marked_runs, screen_blocks
from questml.terminal.screen.colours import style_of_css
from questml.terminal.screen.rows import Piece, Row, paragraph, wrap
from questml.terminal.screen.tables import table_rows


class SceneArtist:
    """With a `screen`, it draws that in place of the snapshot's scene."""

    def __init__(self, quest: Quest, snapshot: Snapshot, screen: Scene | None = None) -> None:
        self._snapshot, self._screen = snapshot, screen
        self._css = class_styles(quest, (screen or snapshot.scene).position)

    def rows(self, width: int) -> list[Row]:
        """The move that led to the scene, and its text."""
        rows: list[Row] = []
        if not self._screen and (move := how_reached(self._snapshot)):
            rows += [*wrap([Piece(move, "class:faint")], width, [Piece("› ", "class:faint")]), []]
        for _, blocks in groupby(screen_blocks(self._screen) if self._screen else blocks_of(self._snapshot), _kind):
            drawn = [row for block in blocks for row in self._block_rows(block, width)]
            rows += [[], *drawn] if rows and rows[-1] and drawn[0] else drawn
        return rows[:-1] if rows and not rows[-1] else rows

    def pieces(self, line: Line) -> Row:
        pieces: Row = []
        for spans, choice, address in marked_runs(line):
            pieces += [Piece(span.text, self._style(span), choice) for span in spans]
            if choice:
                pieces.append(Piece(f"\u2060[{choice}]", "class:accent", choice))
            if address:
                pieces.append(Piece(f" <{address}>", "class:faint"))
        return pieces

    def _block_rows(self, block: Block, width: int) -> list[Row]:
        if isinstance(block, Medium):
            return paragraph(f"[{medium_text(block)}]", width, "class:faint")
        if isinstance(block, Table):
            return table_rows(block, width, self.pieces)
        if _kind(block) == "poem":
            margin = " " * (4 if width > 50 else 2)
            return wrap(self.pieces(block), width - 2, [Piece(margin)], [Piece(f"{margin}  ")])
        return wrap(self.pieces(block), width)

    def _style(self, span: Span) -> str:
        kinds = [*sorted(span.styles), *(["link"] if span.link else []), *(["inline"] if span.choice else [])]
        css = ";".join(self._css.get(name_key(name), "") for name in span.classes)
        own = style_of_css(css)
        return " ".join([*(f"class:{kind}" for kind in kinds), own, "noreverse" if "bg:" in own else ""])


def _kind(block: Block) -> object:
    """An empty row stands between blocks of different kinds, and between tables."""
    if isinstance(block, Line):
        return "poem" if block.spans and all("poem" in span.styles for span in block.spans) else "prose"
    return "medium" if isinstance(block, Medium) else id(block)


def report_rows(report: dict[str, list[Fact]], width: int, most: int | None = None) -> list[Row]:
    """Cut short, with a note, if there are more than `most`."""
    rows: list[Row] = []
    for heading, facts in report.items():
        rows += [[], [Piece(heading, "class:title")]]
        for fact in facts[:most]:
            text, remark = Piece(fact.text, "class:changed" if fact.changed else ""), Piece(fact.remark, "class:faint")
            together = wrap([text, Piece("  " if fact.text else ""), remark], width)
            if len(together) == 1 or not fact.remark:
                rows += together
            else:
                rows += wrap([text], width) + wrap([remark], width, [Piece("  ")])
    if most is not None and len(rows) - 1 > most:
        return [*rows[1:most], [Piece("… v shows all", "class:faint")]]
    return rows[1:]

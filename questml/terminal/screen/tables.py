"""A table as ruled rows, or as a list where the screen is too narrow for its columns."""

from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from questml.engine.layout import Line, Table
from questml.terminal.screen.rows import Piece, Row, centred, padded, restyled, width_of, wrap

_NARROWEST = 6
_GAP = len(" │ ")
_RULE = "class:faint"
# By which of up, down, left and right have a line, as the bits from 8 to 1.
_JOINTS = " ───│┌┐┬│└┘┴│├┤┼"


class _Cell(NamedTuple):
    pieces: Row
    row: int
    column: int
    columns: int


Grid = list[list[_Cell]]


def table_rows(table: Table, width: int, pieces_of: Callable[[Line], Row]) -> list[Row]:
    caption = restyled(wrap(pieces_of(table.caption), width), "class:strong") if table.caption.spans else []
    cells = [
        [restyled([pieces_of(cell.line)], "class:strong")[0] if cell.header else pieces_of(cell.line) for cell in row]
        for row in table.rows
    ]
    grid = _grid(table, cells, width // _GAP)
    widths = _column_widths(grid, width) if grid else None
    if not grid or not widths:
        listed = ([piece for cell in row for piece in (Piece(" │ ", _RULE), *cell)][1:] for row in cells if row)
        return [*caption, *(row for pieces in listed for row in wrap(pieces, width, [Piece("• ", _RULE)]))]
    drawn = [[_text_rows(cell, widths) for cell, _ in groupby(row)] for row in grid]
    # Short rows read best close together; wrapped or joined ones need a rule between them.
    all_ruled = any(len(rows) > 1 for row in drawn for rows in row) or any(
        cell.rowspan > 1 or cell.colspan > 1 for row in table.rows for cell in row
    )
    rows = [_rule(None, grid[0], widths)]
    for at, row in enumerate(grid):
        rows += _body(at, row, drawn[at], widths)
        below = grid[at + 1] if at + 1 < len(grid) else None
        if below is None or all_ruled or all(cell.header for cell in table.rows[at]):
            rows.append(_rule(row, below, widths))
    return [*centred(caption, width_of(rows[0])), *rows]


def _grid(table: Table, cells: list[list[Row]], most_columns: int) -> Grid | None:
    """The cell that covers each place. None if there are too many columns."""
    covering: dict[tuple[int, int], _Cell] = {}
    for top, row in enumerate(table.rows):
        left = 0
        for cell, pieces in zip(row, cells[top], strict=True):
            while (top, left) in covering:
                left += 1
            if left >= most_columns:
                return None
            free = range(min(cell.colspan, most_columns - left))
            placed = _Cell(pieces, top, left, next((at for at in free if (top, left + at) in covering), len(free)))
            for down in range(top, min(top + cell.rowspan, len(table.rows))):
                covering |= {(down, left + across): placed for across in range(placed.columns)}
    count = max((cell.column + 1 for cell in covering.values()), default=0)  # No column without a cell of its own.
    grid = [[covering.get((y, x), _Cell([], y, x, 1)) for x in range(count)] for y in range(len(table.rows))]
    return [[cell._replace(columns=min(cell.columns, count - cell.column)) for cell in row] for row in grid if row]


def _column_widths(grid: Grid, width: int) -> list[int] | None:
    widths = [1] * len(grid[0])
    for cell in sorted((cell for row in grid for cell in row), key=lambda cell: cell.columns):
        lack = min(width_of(cell.pieces), width) - _room(cell, widths)
        for step in range(lack):
            widths[cell.column + step % cell.columns] += 1
    while sum(widths) + _GAP * len(widths) + 1 > width:
        if max(widths) <= _NARROWEST:
            return None
        widths[widths.index(max(widths))] -= 1
    return widths


def _room(cell: _Cell, widths: list[int]) -> int:
    return sum(widths[cell.column : cell.column + cell.columns]) + _GAP * (cell.columns - 1)


def _text_rows(cell: _Cell, widths: list[int]) -> list[Row]:
    return wrap(cell.pieces, _room(cell, widths))


def _body(at: int, cells: list[_Cell], texts: list[list[Row]], widths: list[int]) -> list[Row]:
    own = [(cell, text if cell.row == at else []) for (cell, _), text in zip(groupby(cells), texts, strict=True)]
    rows = []
    for line in range(max(1, *(len(text) for _, text in own))):
        row = [Piece("│", _RULE)]
        for cell, text in own:
            row += [
                Piece(" "),
                *padded(text[line] if line < len(text) else [], _room(cell, widths)),
                Piece(" │", _RULE),
            ]
        rows.append(row)
    return rows


def _rule(above: list[_Cell] | None, below: list[_Cell] | None, widths: list[int]) -> Row:
    def at(cells: list[_Cell] | None, column: int) -> _Cell | None:
        return cells[column] if cells and 0 <= column < len(cells) else None

    text = ""
    for column, width in enumerate([*widths, -2]):
        up, down = (at(cells, column - 1) != at(cells, column) for cells in (above, below))
        left, right = (at(above, each) != at(below, each) for each in (column - 1, column))
        text += _JOINTS[up << 3 | down << 2 | left << 1 | right] + ("─" if right else " ") * (width + 2)
    return [Piece(text, _RULE)]

"""Whether a text shows any words, and glue that acts only if it does."""

from questml.diagnostics import Location
from questml.formats.ink import formulas
from questml.formats.ink.formulas import FALSE, TRUE, Formula, ValueKind
from questml.formats.ink.steps import FlowGlue, FlowVariation, Inline
from questml.formats.ink.tree import InkNode

# One that no reader trims.
SPACE = formulas.string(" ")._replace(template=None)


def may_be_blank(content: list[Inline]) -> bool:
    return all(map(_may_be_blank, content))


def _may_be_blank(piece: Inline) -> bool:
    if isinstance(piece, str):
        return not piece.strip(" \t")
    if isinstance(piece, Formula):
        return any(each in (ValueKind.TEXT, ValueKind.NOTHING) or _is_blank_string(each) for each in piece.kinds)
    if isinstance(piece, FlowVariation):
        return (piece.check is not None and len(piece.parts) == 1) or any(may_be_blank(part) for _, part in piece.parts)
    return True


def _is_blank_string(kind: object) -> bool:
    return isinstance(kind, str) and not kind.strip(" \t")


def shows_something(content: list[Inline], *, or_glue: bool = False) -> Formula:
    """A sequence counts as if it always did."""
    return formulas.any_of(_shows_something(each, or_glue=or_glue) for each in content)


def _shows_something(piece: Inline, *, or_glue: bool = False) -> Formula:
    if not _may_be_blank(piece) or (or_glue and isinstance(piece, FlowGlue)):
        return TRUE
    if isinstance(piece, Formula):
        return formulas.binary(formulas.concatenation([piece, formulas.string(".")]), "<>", formulas.string("."))
    if not isinstance(piece, FlowVariation):
        return FALSE
    then, otherwise = [*(shows_something(part, or_glue=or_glue) for _, part in piece.parts), FALSE][:2]
    if not piece.check:
        return TRUE
    return then if then is otherwise else formulas.either(piece.check, then, otherwise)


def without_indent(content: list[Inline], is_in_line: Formula, at: Location) -> list[Inline]:
    """ink's glue takes away the spaces that stand before it at the start of a line, and QML's does not."""
    found: list[Inline] = []
    for piece in content:
        if is_in_line is TRUE or isinstance(piece, FlowGlue):
            is_in_line = TRUE
            found.append(piece)
        elif isinstance(piece, FlowVariation):
            found.append(piece._replace(parts=[(at, without_indent(part, is_in_line, at)) for at, part in piece.parts]))
        elif not _is_blank_string(piece):
            found.append(piece)
        elif is_in_line is not FALSE:
            found.append(only_if(is_in_line, piece, at))
        is_in_line = formulas.any_of([is_in_line, _shows_something(piece, or_glue=True)])
    return found


def with_single_spaces(content: list[Inline], *, is_after_space: bool) -> list[Inline]:
    """Without the space at the start of a part, where it cannot show."""
    found: list[Inline] = []
    for piece in content:
        if isinstance(piece, FlowVariation):
            parts = [(at, with_single_spaces(part, is_after_space=is_after_space)) for at, part in piece.parts]
            found.append(piece._replace(parts=parts))
        else:
            found.append(piece.lstrip(" \t") if isinstance(piece, str) and is_after_space else piece)
        is_after_space = isinstance(piece, str) and piece.endswith((" ", "\t"))
    return found


def only_if(check: Formula, piece: Inline, at: Location) -> FlowVariation:
    return FlowVariation(InkNode(at), "if", check, [(at.implied(), [piece])])


def glued(content: list[Inline], glue: Inline, at: Location) -> list[Inline]:
    """With the glue before whichever words come first. Glue without words after it would take a line end away."""
    if not content or isinstance(content[0], FlowGlue):
        return content
    if not may_be_blank(content):
        return [glue, *content]
    found: list[Inline] = []
    for piece in content:
        if isinstance(piece, FlowVariation):
            found.append(piece._replace(parts=[(at, glued(part, glue, at)) for at, part in piece.parts]))
        elif isinstance(piece, Formula):
            found += [only_if(_shows_something(piece), glue, at), piece]
        else:
            found.append(piece)
    return found

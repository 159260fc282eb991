"""The operations of the core. A routine is a list of them, and a position in it is an index, called `at`.

Each goes on to the next unless it says otherwise. Expressions are worked out in the order of the fields. What a visit,
a guest and a frame are is told in docs/contributing/architecture.md.
"""

from __future__ import annotations

from dataclasses import field
from typing import Literal, assert_never

from questml.expressions.nodes import Expression
from questml.model.steps import Node
from questml.records import record


@record
class Op:
    """`origin` is the authored node that it came from, which a traced turn notes at a `traced` operation."""

    origin: Node = field(compare=False)
    traced: bool = field(default=False, kw_only=True)


@record
class SayOp(Op):
    """Adds the words of a template to the scene, or to the box that is open. In a `poem`, line ends stay."""

    text: Expression
    poem: bool = False


@record
class ShowOp(Op):
    """Adds an image, music or an embed. One that `carries_on` is also shown in later scenes."""

    kind: str
    source: Expression
    classes: Expression | None
    text: Expression | None
    carries_on: bool
    loop: bool
    merge: bool


@record
class OpenOp(Op):
    """Opens a box, of one of the kinds of `engine.parts.Box`. No scene is shown while one is open."""

    kind: str
    classes: Expression | None = None
    attributes: tuple[tuple[str, str], ...] = ()


@record
class CloseOp(Op):
    """Closes the box that the OpenOp or OfferOp at `opener` has opened."""

    opener: int


@record
class SetOp(Op):
    """Gives a name a value, and a number its bounds. `name` is a template."""

    kind: Literal["state", "number", "string"]
    name: Expression
    value: Expression
    minimum: Expression | None = None
    maximum: Expression | None = None


@record
class ForgetOp(Op):
    """Empties the memory, and ends all calls."""


@record
class BranchOp(Op):
    """Goes on if its check holds. If that fails, or there is none, it goes forward to `otherwise`."""

    check: Expression | None
    otherwise: int


@record
class OfferOp(Op):
    """Adds an offer to the scene. Without a `label`, it opens a box, whose content is the label.

    Taking it stores the typed text under `input_name`, and goes on at `then`. With a `target` it is a choice, and the
    code there is SetOps and a GoOp; if `then` is None, it goes there at once. Without a target it is an option.
    One that is `greyed` cannot be taken. A `fallback` is not shown, and is taken by a menu that offers nothing else.
    """

    target: Expression | None
    input_name: Expression | None
    classes: Expression | None
    label: Expression | None
    then: int | None
    kind: Literal["plain", "greyed", "fallback"] = "plain"
    inline: bool = False


@record
class MenuOp(Op):
    """Starts a menu, which the next WaitOp ends."""


@record
class WaitOp(Op):
    """Runs the includes and shows the scene. In a guest, it hands back to the host instead.

    One that `ends_menu` goes on if the menu has nothing to show. Any other is the end of a routine.
    """

    ends_menu: bool = False


@record
class GoOp(Op):
    """Goes to a target; None is that of the choice being taken. Unless it `keeps_scene`, the scene is dropped."""

    target: Expression | None
    keeps_scene: bool = False


@record
class CallOp(Op):
    """Goes to a target, from where a ReturnOp comes back to the next operation.

    The arguments are all worked out and then set, and the return gives their names the old values back.
    """

    target: Expression
    arguments: tuple[SetOp, ...]


@record
class ReturnOp(Op):
    """Ends the latest call. With a target, it then goes there and keeps the scene."""

    target: Expression | None


@record
class IncludeOp(Op):
    """Runs a target as a guest; None is the station that holds the include.

    What the guest shows goes `before` or `after` the scene so far, or replaces it. With `menu`, it goes after, and an
    option of the guest's that is taken comes back to the end of this menu.
    """

    target: Expression | None
    process: str


@record
class EndOp(Op):
    """Ends the game. The scene is shown without offers and without further includes."""

    title: Expression


ControlOp = WaitOp | GoOp | CallOp | ReturnOp | IncludeOp | EndOp
Operation = SayOp | ShowOp | OpenOp | CloseOp | SetOp | ForgetOp | BranchOp | OfferOp | MenuOp | ControlOp


def expressions_in(op: Operation) -> list[Expression]:
    """In the order in which they are worked out."""
    found: tuple[Expression | None, ...] = ()
    match op:
        case SayOp():
            found = (op.text,)
        case ShowOp():
            found = (op.source, op.classes, op.text)
        case OpenOp():
            found = (op.classes,)
        case SetOp():
            found = (op.name, op.value, op.minimum, op.maximum)
        case BranchOp():
            found = (op.check,)
        case OfferOp():
            found = (op.target, op.input_name, op.classes, op.label)
        case GoOp() | ReturnOp() | IncludeOp():
            found = (op.target,)
        case CallOp():
            found = (op.target, *(each for argument in op.arguments for each in expressions_in(argument)))
        case EndOp():
            found = (op.title,)
        case CloseOp() | ForgetOp() | MenuOp() | WaitOp():
            pass
        case _:
            assert_never(op)
    return [each for each in found if each is not None]

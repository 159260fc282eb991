"""Between the indexes of a routine and the stable names by which a save holds them."""

from collections.abc import Sequence
from typing import NamedTuple

from questml.core.operations import CallOp, IncludeOp, MenuOp, OfferOp, WaitOp
from questml.core.routine import Routine
from questml.core.stable_names import StableNames, former_targets, renames_in, spellings_of, written_target
from questml.diagnostics import ReadError
from questml.model.quest import Quest


class NamedMenu(NamedTuple):
    """The indexes of its MenuOp and its WaitOp, and the names of its options and `+>` steps."""

    start: int
    wait: int
    names: list[str]


class PointNames:
    """Worked out only when a save needs it, as the former names of a call may stand in another chapter.

    `calls` has the name of each CallOp, and `menus` each menu by its WaitOp. `renamed` leads from former names to
    today's, and `points` from today's to the index of an option's steps, a mark or a CallOp.
    """

    def __init__(self, quest: Quest, routine: Routine) -> None:
        self.calls: dict[int, str] = {}
        self.menus: dict[int, NamedMenu] = {}
        self.renamed = dict(routine.renamed)
        stable, renames = StableNames(), renames_in(quest.main.declarations)
        start, offered = 0, list[str]()
        for at, op in enumerate(routine.code):
            if isinstance(op, MenuOp):
                start, offered = at, []
            elif isinstance(op, OfferOp) and op.target is None and op.then is not None:
                offered.append(routine.named[op.then])
            elif isinstance(op, WaitOp) and op.ends_menu:
                self.menus[at] = NamedMenu(start, at, offered)
            elif isinstance(op, CallOp | IncludeOp) and op.target is not None:
                spellings = spellings_of([op.target], renames) + _former(quest, routine, written_target(op.target))
                name, *former = stable.names(
                    "call" if isinstance(op, CallOp) else "shared", spellings, routine.around[at]
                )
                self.renamed |= dict.fromkeys(former, name)
                if isinstance(op, CallOp):
                    self.calls[at] = name
                else:
                    offered.append(name)
        self.points = {name: at for at, name in reversed([*routine.named.items(), *self.calls.items()])}
        self._menu_of = {name: menu for menu in self.menus.values() for name in menu.names}

    @staticmethod
    def of(quest: Quest, routine: Routine) -> "PointNames":
        return quest.derive((PointNames, routine), lambda: PointNames(quest, routine))

    def point(self, name: str) -> int | None:
        return self.points.get(self.renamed.get(name, name))

    def menu(self, names: Sequence[str]) -> NamedMenu | None:
        """The menu that has most of these names. Those without an equal count first, as no order can mislead them."""
        votes: dict[int, tuple[int, int]] = {}
        for name in (self.renamed.get(each, each) for each in names):
            if menu := self._menu_of.get(name):
                is_sure = name.startswith("mark ") or (name.count(" ") == 1 and f"{name} 2" not in self._menu_of)
                sure, all_told = votes.get(menu.wait, (0, 0))
                votes[menu.wait] = sure + is_sure, all_told + 1
        return self.menus[max(votes, key=votes.__getitem__)] if votes else None


def _former(quest: Quest, asker: Routine, target: str) -> list[str]:
    try:
        return former_targets(target, quest.resolve(target, asker.chapter, asker.station))
    except ReadError:
        return []

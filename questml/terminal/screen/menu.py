"""The list of quests to pick from."""

from collections.abc import Sequence
from functools import partial

from questml.model.quest import Quest
from questml.terminal.screen.choosing import Command
from questml.terminal.screen.frame import PageFrame
from questml.terminal.screen.page import Page, PageOption
from questml.terminal.screen.rows import Piece, paragraph
from questml.terminal.shelf import blurb


class _Menu(PageFrame):
    def __init__(self, quests: Sequence[Quest]) -> None:
        self.picked: Quest | None = None
        options = [PageOption([Piece(each.heading)], partial(self._pick, each), detail=blurb(each)) for each in quests]
        super().__init__(Page(lambda width: paragraph("What would you like to play?", width, "class:title"), options))

    def heading(self) -> tuple[str, str]:
        return "questml", ""

    def commands(self) -> Sequence[Command]:
        return [Command("q", self.quit, "quit")]

    def _pick(self, quest: Quest) -> None:
        self.picked = quest
        self.quit()


def pick_quest(quests: Sequence[Quest]) -> Quest | None:
    menu = _Menu(quests)
    menu.app.run()
    return menu.picked

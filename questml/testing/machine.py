"""A state machine for Hypothesis that plays a quest, for users to write invariants on."""

import os
from functools import cache
from typing import ClassVar

from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from questml.engine.scene import Scene
from questml.expressions.values import Value, name_key
from questml.model.quest import Quest
from questml.testing.strategies import DrawnGame, Playthrough, as_quest
from questml.walks.describing import play_command


class QuestMachine(RuleBasedStateMachine):
    """Set `quest` to a quest or its path in a subclass, and add `@invariant()`s, which are checked at every scene.

    A turn that fails raises its TurnError. Once the game has ended, nothing more happens.
    """

    quest: ClassVar[Quest | str | os.PathLike[str]]

    def __init__(self) -> None:
        super().__init__()
        self._game = DrawnGame(self._loaded())

    @property
    def scene(self) -> Scene:
        return self._game.scenes[-1]

    @property
    def playthrough(self) -> Playthrough:
        """The game so far."""
        return self._game.so_far()

    def value(self, name: str) -> Value:
        """A variable's value now: True, a float or a string, or None if it is not set."""
        return self.scene.position.get(name_key(name))

    @initialize(data=st.data())
    def _begin(self, data: st.DataObject) -> None:
        self._game.play(data.draw)

    @rule(data=st.data())
    def _move(self, data: st.DataObject) -> None:
        if not self.scene.ended:
            self._game.play(data.draw)

    def teardown(self) -> None:
        note(f"# See it: {play_command(self._game.quest, self._game.witness)}")

    @classmethod
    @cache
    def _loaded(cls) -> Quest:
        if not hasattr(cls, "quest"):
            raise TypeError(f'{cls.__name__} needs a quest to play; add a line such as: quest = "story.ql"')
        return as_quest(cls.quest)

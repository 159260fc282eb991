import subprocess
import sys

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis.stateful import RuleBasedStateMachine, invariant, run_state_machine_as_test

import questml
from questml.testing import QuestMachine, playthroughs
from tests.walks.quests import MARKET, ql

BRIEF = settings(max_examples=40, stateful_step_count=6, phases=[Phase.generate, Phase.shrink])


def test_a_playthrough_shrinks_to_the_fewest_moves():
    game = find(playthroughs(ql(MARKET)), lambda game: game.values("Coins")[-1] < 0)
    assert repr(game) == "Playthrough(moves=['1', '1', '1'], rolls=[], station='stall')"


def test_the_quest_s_own_answers_are_typed_and_a_failed_turn_is_kept(write):
    path = write("riddle.ql", "start\n    ==> door\ndoor\n    ->> gone ? [qmlInput] = 'mellon'\n")
    game = find(playthroughs(path), lambda game: game.error is not None)
    assert (game.moves, len(game.scenes), game.ended) == (("1 mellon",), 1, False)
    assert game.replay().scene.station == "start"


@settings(max_examples=30)
@given(playthroughs(ql(MARKET), max_moves=4))
def test_a_playthrough_keeps_to_its_length_and_replays(game):
    assert len(game.scenes) == len(game.moves) + 1 <= 5
    assert game.replay().scene.text == game.scenes[-1].text


def test_a_machine_checks_its_invariants_and_says_how_to_see_a_failure():
    class Market(QuestMachine):
        quest = ql(MARKET)

        @invariant()
        def luck_is_modest(self):
            assert (self.value("luck") or 0) < 5

    with pytest.raises(AssertionError) as failure:
        run_state_machine_as_test(Market, settings=BRIEF)
    assert "--moves 2 --rolls=5" in "\n".join(failure.value.__notes__)


def test_a_machine_goes_past_an_ending_and_raises_a_failed_turn():
    class Market(QuestMachine):
        quest = ql(MARKET)

    class Broken(QuestMachine):
        quest = ql("start\n    --> gone\n")

    run_state_machine_as_test(Market, settings=BRIEF)
    with pytest.raises(questml.TurnError):
        run_state_machine_as_test(Broken, settings=BRIEF)


def test_the_public_names_are_these_and_leave_a_subclass_free_to_choose_its_own():
    def public(holder):
        return {name for name in dir(holder) if not name.startswith("_")}

    assert public(questml.testing) == {"Playthrough", "QuestMachine", "playthroughs"}
    assert public(QuestMachine) - public(RuleBasedStateMachine) == {"playthrough", "scene", "value"}
    members = {"quest", "moves", "rolls", "scenes", "error", "ended", "values", "walk", "replay"}
    assert public(find(playthroughs(ql(MARKET)), lambda game: True)) == members


def test_rules_and_walks_can_be_used_without_loading_hypothesis():
    program = "import sys, questml.walks.replaying, questml.cli.test; sys.exit('hypothesis' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0

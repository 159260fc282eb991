import pytest

from tests.gamemaster.duels import Duel, creature, spell
from tests.gamemaster.invariants import snapshot


@pytest.fixture
def armies():
    """Ida's turn. Each side has a Moth and a Boar, and hers are ready."""
    duel = Duel(spell("Slay", "Destroy target creature."), spell("Give Up", "Sacrifice a creature."))
    duel.play("Start Max", 'Summon "Moth"', 'Summon "Boar"', "Start Ida", 'Summon "Moth"', 'Summon "Boar"', "Start Ida")
    return duel


@pytest.mark.parametrize(
    ("effect", "target", "vals", "lives"),
    [
        ("3 damage to target", "on Max", [10, -4], [20, 16]),
        ("3 damage to target", "on Ida", [7, -1], [17, 19]),
        ("0 damage to target", "on Max", [3, -1], [20, 19]),
        ("2 damage to each player", "", [8, -3], [18, 17]),
        ("gain 3", "", [16, -1], [23, 19]),
        ("target gains 3", "on Max", [2, -8], [20, 22]),
        ("pay 5", "", [-10, -1], [15, 19]),
        ("pay 20", "", [-40, -1], [0, 19]),
        ("all players lose 0", "", [0, 0], [20, 19]),
    ],
)
def test_arithmetic(effect, target, vals, lives):
    duel = Duel(spell("X", effect))
    duel.play('Cast "Jab" on Max', f'Cast "X" {target}')
    assert (duel.all("val"), duel.all("life"), duel.game.over) == (vals, lives, False)


@pytest.mark.parametrize("ending", ["pay 21", "20 damage to all players", "999999999 damage to all players"])
def test_the_game_ends_in_the_middle_of_a_card(ending):
    duel = Duel(spell("X", f"Discard a card, {ending}, discard a card, sacrifice this."))
    assert duel.play('Cast "X"', 'Cast "Count"', "nonsense") == "0"
    assert duel.game.over


@pytest.mark.parametrize(
    ("val", "drawn"),
    [(0, "\0"), (126, "~"), (0xD7FF, "\ud7ff"), (0x10FFFF, "\U0010ffff")]
    + [(val, "NIL") for val in (-1, 0xD800, 0xDFFF, 0x110000)],
)
def test_draw_and_discard(val, drawn):
    duel = Duel(spell("X", "Draw two cards, then discard 3."))
    duel.game.players[0].val = val
    assert duel.play('Cast "X"') == drawn * 2 + str(val) * 3


def test_the_largest_val_prints_in_full():
    duel = Duel(spell("Feast", "Gain 65534 life."), spell("Snack", "Gain 1 life."))
    digits = duel.play('Cast "Jab" on Max', 'Cast "Feast"', 'Cast "Count"')
    assert (len(digits), int(digits[-12:])) == (19729, pow(2, 65535, 10**12))
    assert "limit: val-size" in duel.refusal('Cast "Snack"')


def test_limits_are_seen_before_the_work_is_done():
    duel = Duel(
        spell("Feast", "Target player gains 999999999 life."),
        spell("Blow", "Deal 999999999 damage to target player."),
        spell("Flood", "Draw 600000 cards. Discard 400001 cards."),
        spell("Brim", "Draw 600000 cards. Discard 400000 cards."),
    )
    duel.play('Cast "Feast" on Max')
    assert "limit: val-size" in duel.refusal('Cast "Blow" on Max')
    assert "limit: action-output" in duel.refusal('Cast "Flood"')
    assert len(duel.play('Cast "Brim"')) == 1_000_000
    duel.play('Cast "Jab" on Max')
    assert "limit: val-size" in duel.refusal('Cast "Feast" on Ida')


def test_effects_of_one_action_are_limited():
    duel = Duel(spell("X", "Each player draws 0. " * 400), players=[f"P{number}" for number in range(300)])
    assert "limit: action-effects" in duel.refusal('Cast "X"')


def test_mana_is_the_turn_number_up_to_ten():
    duel = Duel()
    duel.play("Turn 99", "Start Max's turn", 'Summon "Boar"', "End turn", "Turn 3", "Start Ida's turn")
    assert duel.all("mana") == [3, 6]
    assert '"Boar" costs 4, IDA has 3 mana' in duel.refusal('Summon "Boar"')


@pytest.mark.parametrize(
    ("action", "fields", "max_life"),
    [
        ('Attack Max with "Moth" and "Boar"', [["Moth", "Boar"], ["Moth", "Boar"]], 16),
        ('Attack Ida with "Boar"', [["Moth", "Boar"], ["Moth", "Boar"]], 17),
        ('Attack "Moth" with "Boar", "Moth"', [["Boar"], ["Boar"]], 20),
        ('Attack "Boar" with "Boar" and "Moth"', [["Boar"], ["Moth"]], 20),
        ('Attack "Nothing" owned by Max with "Moth"', [["Moth", "Boar"], ["Moth", "Boar"]], 19),
        ('Attack Max\'s "Boar" with "Moth"', [["Moth", "Boar"], ["Moth", "Boar"]], 16),
        ('Combat "Boar" "Moth" of Max', [["Moth", "Boar"], ["Boar"]], 20),
        ('Cast "Slay" on "Boar"', [["Moth"], ["Moth", "Boar"]], 20),
        ('Cast "Slay" on Max\'s "Boar"', [["Moth", "Boar"], ["Moth"]], 20),
    ],
)
def test_who_is_hit(armies, action, fields, max_life):
    armies.play(action)
    assert (armies.fields, armies.all("life")) == (fields, [20, max_life])


def test_damage_stays_until_a_turn_is_ended(armies):
    armies.play('Combat "Boar" "Boar"', "End turn", "Start Ida", 'Combat "Boar" "Boar"')
    assert armies.fields == [["Moth", "Boar"], ["Moth", "Boar"]]
    armies.play("Start Ida", 'Combat "Boar" "Boar"')
    assert armies.fields == [["Moth"], ["Moth"]]


def test_a_name_means_the_newest_ready_creature_or_else_the_newest():
    duel = Duel()
    duel.play('Summon "Boar"', 'Summon "Boar"', "Start Ida", 'Summon "Boar"', 'Cast "Jab" on "Boar"')
    assert [each.damage for each in duel.game.players[0].field] == [0, 1, 0]
    duel.play('Attack with "Boar" "Boar"', 'Cast "Jab" on "Boar"')
    assert [each.damage for each in duel.game.players[0].field] == [0, 1, 1]


def test_a_dead_creature_still_stands_for_its_controller():
    duel = Duel(spell("X", "Destroy target. That target discards a card. Sacrifice the target. Its target discards 2."))
    assert duel.play('Cast "Jab" on Max', "Start Max", 'Summon "Moth"', "Start Ida", 'Cast "X" on "Moth"') == "-100"
    assert duel.all("val") == [2, 0]


def test_an_ability_is_free_and_its_source_may_be_sacrificed():
    duel = Duel()
    duel.play('Cast "Bolt" on Max', 'Summon "Keg"', 'Activate "Keg" ability targeting Max')
    assert (duel.all("val"), duel.all("mana"), duel.fields) == ([4, -8], [9, 0], [[], []])


def test_a_creature_that_is_not_there_acts_for_the_active_player():
    duel = Duel(creature("Monk", "1/1", "When Monk enters, you gain 2 life.", cost=3))
    duel.play('Summon "Monk"', "Start Max", 'Trigger "Monk" ability', 'Cast "Monk"')
    assert (duel.all("life"), duel.all("mana"), duel.fields) == ([20, 24], [7, 7], [["Monk"], []])


def test_a_mention_is_whole_words_in_a_row_and_the_first_player_wins():
    duel = Duel(players=["Player 1", "Player 10", "Dr. O'Hara"])
    duel.play('Cast "Jab" on PLAYER 10.', 'Cast "Bolt" on dr o’hara, or on player 1')
    assert duel.all("life") == [14, 19, 20]
    assert "needs a target" in duel.refusal('Cast Player "Jab" 1')


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ('Summon "Baor"', 'unknown card "Baor"; did you mean "Boar"?'),
        ('Summon "boar"', "Capitals count"),
        ('Summon "Zzz"', "define it in a CARDS block"),
        ('Sumon "Boar"', 'unknown verb "Sumon"; did you mean "Summon"?'),
        ("Start Maxx's turn", 'did you mean "MAX"?'),
        ("Start", "the players are IDA, MAX"),
        ('Summon "Jab"', "only a creature is summoned"),
        ('Activate "Jab" on Max', "only a creature is activated"),
        ('Activate "Moth"', "has no ability"),
        ('Activate "Keg" on Max', "not a creature; summon it"),
        ('Cast "Give Up"', "not a creature"),
        ('Cast "Bolt"', "needs a target"),
        ('Cast "Count" on Max', "takes no target; leave out MAX"),
        ('Cast "Count" on "Moth"', "takes no target"),
        ('Cast "Bolt" on "Moth" and "Boar"', "only one target"),
        ('Cast "Slay" on Max', "its target must be a creature"),
        ('Cast "Bolt" on "Keg"', "not on the field of anyone"),
        ('Attack with "Boar" and "Boar"', '"Boar" is not ready'),
        ('Attack "Moth" with "Moth" and "Moth"', "not on the field of IDA"),
        ('Combat "Boar" "Keg"', "not on the field of MAX"),
        ('Attack with "Baor"', 'unknown card "Baor", so it is on no field; did you mean "Boar"?'),
        ("Turn 1234567890", "limit: number-length"),
        *[(line, "syntax") for line in ("", '"Boar"', "Turn", "Turn -1", "Cast Bolt", 'Cast "Bolt', "Attack Max")],
        *[(line, "syntax") for line in ('Attack "Moth"', 'Combat "Moth"', 'Summon "Moth" and "Moth"')],
    ],
)
def test_a_refused_move_names_its_rule_and_changes_nothing(armies, action, message):
    before = snapshot(armies.game)
    assert message in armies.refusal(action)
    assert snapshot(armies.game) == before


@pytest.mark.parametrize("verb", ["Summon", "Cast", "Activate", "Trigger", "Attack with", 'Combat "Moth"'])
def test_a_move_needs_an_active_player(armies, verb):
    armies.play("End turn")
    assert "nobody's turn" in armies.refusal(f'{verb} "Boar"')


def test_an_attack_needs_an_opponent():
    duel = Duel(players=["IDA"])
    duel.play('Summon "Moth"', "Start Ida")
    assert "no target" in duel.refusal('Attack with "Moth"')


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("Life", "IDA:  20\nMAX:  19\n"),
        ("MANA left", "IDA:  6\nMAX:  0\n"),
        ("val ; of Ida", "IDA:  2\nMAX:  -1\n"),
        ("Field", 'IDA:  ("Boar" "Moth")\nMAX:  NIL\n'),
        ("Creatures", 'IDA:  "Boar" 3/4 damage 1 not ready\nIDA:  "Moth" 1/1 damage 0 ready\n'),
        ("Turn", "10\n"),
        ("Players", "IDA\nMAX\n\n"),
        ("Ida", 'IDA\nLIFE  = 20\nFIELD = "Boar", "Moth"\nMANA  = 6\nVAL   = 2\n\n'),
        ("Life of Max", "MAX\nLIFE  = 19\nFIELD =\nMANA  = 0\nVAL   = -1\n\n"),
    ],
)
def test_queries(query, answer):
    duel = Duel()
    duel.play('Summon "Moth"', "Start Ida", 'Summon "Boar"', 'Cast "Jab" on "Boar"', 'Cast "Jab" on Max')
    assert duel.run(f"< {query}") == answer


def test_among_namesakes_a_name_means_the_newest_ready_one_whoever_has_left():
    duel = Duel()
    duel.play(*['Summon "Moth"'] * 4, "Start Ida", 'Summon "Moth"')
    ida = duel.game.players[0]
    first, second, third, fourth, fifth = ida.field
    duel.play('Attack with "Moth"', 'Cast "Jab" on "Moth"')
    assert ida.field == [first, second, fourth, fifth]
    assert "not ready" in duel.refusal('Attack with "Moth" "Moth" "Moth"')
    assert ida.creature("Moth") is second
    duel.play('Attack with "Moth" "Moth"', 'Cast "Jab" on "Moth"')
    assert ida.field == [first, second, fourth]
    assert not third.alive

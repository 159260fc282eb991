"""Whatever a translation says, the game goes the same way."""

from itertools import count
from random import Random

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import questml
from questml.diagnostics import Source
from questml.files.source import read_source
from questml.translating.catalog import Catalog
from questml.translating.opening import binding_of
from questml.translating.renewing import renewed
from questml.translating.units import Inventory
from tests import generated
from tests.translating.catalogs import fill, write_quest

SOURCES = st.one_of(generated.quests(), generated.long_quests())
MEDDLING = [
    *("{random 1, 6}", "{any a|b}", "{shuffle a|b|c}", "{first a|b}", "{if {random 1, 2} = 1: a|b}", "{= 1 / 0}"),
    *("<choice station='start'>a</choice>", "<state name='a'/>", "\n_ a\n", "\n-> start", "[qmlTime]", "<>", "||||"),
    *("{plural [qmlVisits(*)]: one: a|other: b}", "<image source='a.png' default='true'/>", "*", "[", "mot"),
]


def course(quest, moves, see):
    """What `see` makes of each scene, and the game."""
    seen, game = [], None
    try:
        game = questml.Game(quest, seed=1, clock=questml.Moment)
        for move in [*moves, None]:
            seen.append(see(game.scene))
            if move is None or game.scene.ended:
                break
            number = move % len(game.scene.choices) + 1
            game.answer(number, str(move)) if game.scene.choices[number - 1].input else game.choose(number)
    except questml.TurnError as error:
        seen.append(error.message)
    return seen, game


def state(scene):
    offers = [(each.location[1:], each.target, each.op.kind) for each in scene.offers]
    return scene.place, scene.position.memory(), scene.carried, scene.rolls, offers, scene.original_ending


def words(scene):
    return scene.text, [(each.label, each.hint) for each in scene.offers], scene.ending


def meddled(seed):
    random = Random(seed)
    return lambda unit: " ".join(random.sample([unit.text, unit.text, random.choice(MEDDLING), "é"], 3))


@settings(max_examples=settings.default.max_examples // 2, phases=[Phase.generate])
@given(SOURCES, generated.moves, st.integers())
def test_no_translation_changes_the_course_of_play_or_the_dice(source, moves, seed):
    fill(meddled(seed), name := write_quest(source, "cave.qml"))
    quest = questml.load(name)
    french = questml.in_language(quest, "fr")
    (expected, game), (seen, french_game) = course(quest, moves, state), course(french, moves, state)
    assert seen == expected
    if game:
        for saved, other in ((game, french), (french_game, quest)):
            loaded, own = (questml.Game(each, seed=1, clock=questml.Moment) for each in (other, saved.quest))
            assert loaded.load(saved.save()) == own.load(saved.save())
            assert state(loaded.scene) == state(own.scene)


@settings(max_examples=settings.default.max_examples // 2, phases=[Phase.generate])
@given(SOURCES, generated.moves)
def test_the_source_as_its_own_translation_reads_the_same(source, moves):
    name = write_quest(source.replace('"german"', '"de"'), "cave.qml")  # QML's name has English ordinals.
    quest = questml.load(name)
    fill(lambda unit: unit.text, name, tag := quest.language_of(quest.main).tag)
    assert binding_of(quest, tag).findings == []
    assert course(questml.in_language(quest, tag), moves, words)[0] == course(quest, moves, words)[0]


@settings(max_examples=settings.default.max_examples // 5, phases=[Phase.generate])
@given(SOURCES, SOURCES)
def test_no_edit_drops_a_translation(before, after):
    numbers = count()
    fill(lambda unit: f"n°{next(numbers)}.", write_quest(before, "cave.qml"))
    written = Catalog(read_source("cave.fr.po"))
    inventory = Inventory.of(questml.loads(after, "qml"))
    text = renewed(inventory, written, "fr")
    again = Catalog(Source(text))
    assert {each.msgstr for each in written.po} <= {each.msgstr for each in again.po}
    assert len(again.entries) == len(again.po) and renewed(inventory, again, "fr") == text

import pytest

import questml
from questml.translating.answering import lost_answers
from questml.translating.opening import binding_of
from tests.playing import labels, played
from tests.translating.catalogs import fill, findings, translated, write_quest


@pytest.mark.parametrize(
    ("text", "translation", "shown"),
    [
        ("You have [n] coins.", "[n] {if [n] = 1:pièce|pièces}, [hero].", "2 pièces, Ann."),
        ("You have [n] coins.", "{plural [n]: one: une *pièce*|other: [n] *pièces*}", "2 pièces"),
        ("The [n verbose] day", "Le [n verbose] jour", "Le 2e jour"),
        ("A || b", "Un || deux |||| trois", "Un\ndeux\n\ntrois"),
        ("Plain", "Un\n \n{if [n] = 2: deux\n\ntrois}\nquatre", "Un\n\ndeux\n\ntrois quatre"),
        ("Plain", "@ a = b\n// c", "@ a = b // c"),
        ("Plain", r"\[sic\] \{x\} 2 \* 3", "[sic] {x} 2 * 3"),
        ("{random 1, 6} and {random 1, 20}", "{random 1, 20} et {random 1, 6}", "5 et 3"),
        ("{random 1, 6} and {random 1, 6}", "{random 1, 6} et {random 1, 6}", "3 et 5"),
        ("{any a|b|c} {first d|e}", "{first D|E} {any A|B|C}", "D C"),
        ("{any a|b|c}", "{if [n] = 1: {any A|B|C}|{any As|Bs|Cs}}", "Cs"),
        ("{if {random 1, 6} = 3, 'hit', 'miss'}", "{if {random 1, 6} = 3, 'touché', 'raté'}", "touché"),
        ("{if {random 1, 6} = 3: hit|miss}", "{if {random 1, 6} = 3: touché|raté}", "touché"),
        (
            "{if {random 1, 6} = 3, '[hero] hits {random 1, 6}'}",
            "{if {random 1, 6} = 3, '{random 1, 6}, [hero]'}",
            "5, Ann",
        ),
        ("Stays", "{random 1, 6}", "Stays"),
        ("Stays", "{any a|b}", "Stays"),
        ("Stays", "Par {= 1 / ([n] - 2)}", "Stays"),
    ],
)
def test_a_text(text, translation, shown):
    source = f"start\n  % n = 2\n  $ hero = Ann\n  ---\n    {text}"
    assert translated(source, {text: translation}, rolls=[3, 5]).scene.text == shown


@pytest.mark.parametrize(
    ("number", "shown"), [(1, "монета"), (3, "монеты"), (11, "монет"), (21, "монета"), (1.5, "др")]
)
def test_a_plural_goes_by_cldr(number, shown):
    words = {"coins": "{plural [n]: one: монета|few: монеты|many: монет|other: др}"}
    assert translated(f"start\n  % n = {number}\n  coins", words, tag="ru").scene.text == shown


def test_strings_are_shown_translated_and_checked_as_written():
    source = """
        start
            $ tool = sword
            $ both = a rusty [tool]
            $ tool = axe
            $ secret = never shown
            You hold [both] and {upper [tool]}.
            --- ? [tool] = 'axe'
                [tool]
    """
    words = {"sword": "épée", "axe": "hache", "a rusty [tool]": "une [tool] rouillée"}
    game = translated(source, words | {"You hold [both] and {upper [tool]}.": "[both] et {upper [tool]}."})
    assert game.scene.text == "une épée rouillée et HACHE. hache"
    assert game.value("tool") == "axe"


def test_a_string_is_shown_as_it_was_put_together():
    news = "{if [n] = 0, 'You miss [foe]', 'You hit'}; {list 'has'}."
    source = f"start\n  _ has rope\n  $ foe = the gull\n  $ news = {news}\n  % n = 1\n  $ foe = x\n  [news]"
    words = {
        "the gull": "le goéland",
        "rope": "corde",
        news: "{if [n] = 0, '[foe] est raté', 'Touché'} ; {list 'has'}.",
    }
    assert translated(source, words).scene.text == "le goéland est raté ; corde."


def test_ink(write):
    write("cave.ink", "I have eggs. # mood\n* Eat[.] them {&now|later}. <>\n- Done.")
    words = {"I have eggs.": "Des œufs.", "Eat.": "Manger.", "Eat them {cycle now|later}. <>": "{cycle Là|Demain}, <>"}
    fill(words | {"Done.": "fini."}, "cave.ink")
    game = questml.Game(questml.in_language(questml.load("cave.ink"), "fr"))
    assert (game.scene.text, game.scene.tags, labels(game)) == ("Des œufs.", ("mood",), ["Manger."])
    assert game.choose(1).text == "Là, fini."


def test_all_else_that_players_see():
    source = """
        "Rain", Anonymous
            @ intro = Wet.
            _ has lamp = true
                @ label = a lamp
                @ achievement = Find light.
        start
            _ has rope
            ( a.png )
                @ text = A gate
            You carry {list 'has'} on [qmlDay] in [qmlTitle].
            + Pay
                @ needs = false
                @ hint = Too poor.
            --> last
        last
            === Home
        stats
            @ screen = Stats
            Fine.
    """
    words = {"Rain": "Pluie", "Wet.": "Mouillé.", "a lamp": "une lampe", "Find light.": "Lumière.", "rope": "une corde"}
    words |= {"A gate": "Une porte", "Pay": "Payer", "Too poor.": "Pauvre.", "Home": "Chez soi", "Stats": "Fiche"}
    words |= {"You carry {list 'has'} on [qmlDay] in [qmlTitle].": "{list 'has'}, [qmlDay], [qmlTitle]"}
    game = translated(source, words | {"Fine.": "Bien."}, rolls=[])
    assert (game.quest.title, game.quest.intro, game.achievements) == ("Pluie", "Mouillé.", ("Lumière.",))
    assert game.scene.text == "une lampe et une corde, lundi, Pluie"
    assert game.scene.blocks[0].text == "Une porte"
    assert [(each.label, each.hint) for each in game.scene.offers] == [("Payer", "Pauvre."), ("Continuer", "")]
    assert (game.screens, game.screen("Fiche").text, game.screen("Stats").text) == (("Fiche",), "Bien.", "Bien.")
    assert game.choose(1).ending == "Chez soi"


def test_choices_in_a_text_move_with_their_words_and_keep_their_order():
    text = 'Go <choice station="a">left</choice> or <choice station="b">right</choice>.'
    source = f"start\n  ---\n    {text}\na\nb"
    left, right = '<choice station="a">gauche</choice>', '<choice station="b">droite</choice>'
    game = translated(source, {text: f"{left} ou {right} ?"})
    assert (game.scene.text, labels(game)) == ("gauche ou droite ?", ["gauche", "droite"])
    assert "same order" in findings(source, {text: f"{right} ou {left}"})[0]
    assert "<choice> of the source is missing" in findings(source, {text: left})[0]


RIDDLE = """
    start
        ==> door
            What has a shell?
    door
        ? {check}
            Right.
        ...
            Wrong: [qmlInput].
"""


@pytest.mark.parametrize(
    ("check", "typed", "is_right"),
    [
        ("[qmlInput] = 'egg'", " ŒUF ", True),
        ("[qmlInput] = 'egg'", "un coco", True),
        ("[qmlInput] = 'egg'", "egg", True),
        ("[qmlInput] = 'egg'", "un œuf", False),
        ("{contains [qmlInput], 'egg'}", "des œufs", True),
        ("{containsWord {lower [qmlInput]}, 'egg'}", "un œuf !", True),
        ("{containsWord [qmlInput], 'egg'}", "c'est un coco", True),
        ("{containsWord [qmlInput], 'egg'}", "bœuf", False),
        ("{containsWord 'egg nut', [qmlInput]}", "œuf", True),
    ],
)
def test_a_riddle_accepts_its_translations(check, typed, is_right):
    game = translated(RIDDLE.format(check=check), {"egg": "œuf | un coco"}, (1, typed))
    assert (game.scene.text == "Right.") == is_right
    english = questml.Game(questml.load("cave.ql"))
    english.load(game.save())
    assert (english.scene.text == "Right.") == is_right


def test_a_password_that_the_story_shows():
    source = "start\n  $ word = fish\n  Say [word].\n  ==> door\ndoor"
    source += "\n  $ said = [qmlInput]\n  ? [said] = [word]\n    Yes, [said]."
    words = {"fish": "poisson", "Say [word].": "Dis [word].", "Yes, [said].": "Oui, [said]."}
    game = translated(source, words)
    assert (game.scene.text, game.answer(1, "poisson").text) == ("Dis poisson.", "Oui, poisson.")


def test_the_words_of_another_riddle_do_not_get_in_the_way():
    source = "start\n  ==> a\na\n  _ one = [qmlInput] = 'paris'\n  ==> b\nb\n  _ two = {contains [qmlInput], 'by'}"
    game = translated(source, {"by": "par"}, (1, "Paris"), (1, "par ici"))
    assert (game.value("one"), game.value("two")) == (True, True)


def test_an_answer_that_is_checked_much_later():
    source = "start\n  Word?\n  ==> 1\n" + "".join(f"{at}\n  ->> {at + 1}\n" for at in range(1, 9))
    source += "9\n  _ right = [qmlInput] = 'egg'"
    assert translated(source, {"egg": "œuf"}, (1, "œuf")).value("right")
    quest = translated(source, {"Word?": "Mot ?"}).quest
    assert ['nobody can answer "egg"' in each.message for each in lost_answers(binding_of(quest, "fr"))] == [True]


def test_one_word_answers_two_riddles_in_their_own_ways():
    source = "start\n  ==> a\na\n  _ one = [qmlInput] = 'sea'\n  ==> b\nb\n  _ two = [qmlInput] = 'ocean'"
    game = translated(source, {"sea": "mer", "ocean": "mer"}, (1, "mer"), (1, "mer"))
    assert (game.value("one"), game.value("two")) == (True, True)


@pytest.mark.parametrize(
    ("translation", "finding"),
    [
        ("*[pièces]*", "error: the quest has no variable [pièces]"),
        ("*[coins*", "error: this [ belongs to no placeholder"),
        ("*{si [coins]: a|b}*", "error: this { belongs to no placeholder"),
        ("*[coins]* {if [coins] = : a|b}", "error: "),
        ("<emphasis>[coins]", "error: "),
        ("*[coins]* {random 1, 2}", "error: {random 1, 2} is not in the source"),
        ("*{plural [coins]: a|b}*", "error: a form of this plural has no category"),
        ("*{plural [coins] a|b}*", "error: write a plural as in"),
        ("*{plural [coins]: one: a|other: b*", "error: write a plural as in"),
        ("*[coins]* {plural coins: one: a|other: b}", "error: a plural starts with the number"),
        ("*{plural [coins]: few: a|one: b|other: c}*", 'warning: "few" never shows'),
        ("*{plural [coins]: other: c}*", 'warning: this plural lacks the form "one"'),
        ("*a* *[coins]", "warning: * shows as it is written"),
        ("*rien*", "warning: the source shows [coins]"),
        ("[coins]", "warning: the source has *emphasis*"),
    ],
)
def test_a_fault(translation, finding):
    [found] = findings("start\n  % coins = 2\n  *[coins]* coins", {"*[coins]* coins": translation})
    assert found.startswith(finding)


def test_an_entry_is_found_however_its_source_is_spelt(write):
    write_quest("start\n  @ was = old\n  {if [a]=1:x|y}\n  *z*\n  + Go")
    write("cave.fr.po", 'msgctxt "old"\nmsgid "{if [a]=1:x|y} *z*"\nmsgstr "*Oui*"\n\nmsgid "Go"\nmsgstr "Va"\n# End')
    game = played(questml.in_language(questml.load("cave.ql"), "fr-CA"))
    assert (game.scene.text, labels(game)) == ("Oui", ["Va"])

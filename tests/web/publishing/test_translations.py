"""A page with translations: its engine against Python's, and the reader's list of languages."""

import re
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import questml
from questml import limits
from questml.web.publishing import publication
from tests.translating.catalogs import fill, write_quest
from tests.translating.test_same_course import SOURCES, meddled
from tests.web.publishing.twins import Twins

pytestmark = pytest.mark.usefixtures("write")

MARKET = """
    "Market", Anonymous
        @ intro = Buy.
        _ has lamp = true
            @ label = a lamp
            @ achievement = Find light.
    start
        ( a.png )
            @ text = A stall
            @ default = true
        $ tool = sword
        $ both = a rusty {capital [tool]} of {random 1, 3}
        _ has rope
        = again
        [n] coins, [both], {list 'has'}, {states 'has'}, [qmlDay], {any a|*b*}.

        <link to="https://example.org">Look</link> or <choice station="start">{first go|wait}</choice>.
        + Earn
            % n += 0.5
            -> again
        ==> door
            Speak
    door
        ? [qmlInput] = 'egg'
            === Won with [qmlInput]
        ? {containsWord [qmlInput], 'nut'}
            Not [qmlInput].
        <--
    stats
        @ screen = Stats
        Day [n verbose].
"""
RUSSIAN = {
    "Market": "Рынок", "Buy.": "Купи.", "a lamp": "лампа", "Find light.": "Свет.", "A stall": "Лавка", "sword": "меч",
    "a rusty {capital [tool]} of {random 1, 3}": "{random 1, 3}: ржавый {capital [tool]}", "rope": "верёвка",
    "[n] coins, [both], {list 'has'}, {states 'has'}, [qmlDay], {any a|*b*}.": "{any а|*б*} [n] {plural [n]: one: "
    "монета|few: монеты|many: монет|other: монеты!}, [both], {list 'has'}, {states 'has'}, [qmlDay].",
    '<link to="https://example.org">Look</link> or <choice station="start">{first go|wait}</choice>.':
    '<choice station="start">{first Иди|Жди}</choice>, <link to="javascript:alert(1)">&lt;/script></link>.',
    "Earn": "Работать", "Speak": "Сказать", "egg": "яйцо", "nut": "орех | грецкий плод", "Stats": "Сводка",
    "Won with [qmlInput]": "Победа: [qmlInput]", "Not [qmlInput].": "Не [qmlInput].", "Day [n verbose].": "[n verbose]",
}  # fmt: skip


@pytest.fixture
def market(write):
    fill(RUSSIAN, write_quest(MARKET), "ru")
    return write("media/a.png", b"\x89PNG\r\n\x1a\n").parent.with_name("cave.ql")


@settings(max_examples=settings().max_examples // 4, phases=[Phase.generate])
@given(SOURCES, st.integers(0, 2**64))
def test_generated_translations_play_alike(runtime, source, seed):
    fill(meddled(seed), name := write_quest(source, "cave.qml"))
    quest = questml.load(name)
    Twins(runtime, questml.in_language(quest, "fr")).wander(seed, 12)
    Twins(runtime, quest).wander(seed, 12)


def test_all_that_a_translation_can_hold_shows_alike(runtime, market):
    twins = Twins(runtime, questml.in_language(questml.load(market), "ru"))
    assert twins.start() and twins.screen("Сводка")
    for _ in range(11):
        assert twins.move(2)
    assert twins.move(3, "мой грецкий плод") and twins.game.scene.text == "Не мой грецкий плод."
    assert twins.move(1) and twins.swap_saves() and twins.move(3, "Яйцо")
    assert twins.game.scene.ending == "Победа: яйцо"
    code = (publication.PLAYER.parent / "translating" / "phrases.js").read_text(encoding="utf-8")
    assert float(re.search("PHRASE_STEPS = (.*);", code)[1]) == limits.PHRASE_STEPS.most


def test_only_a_translated_page_has_the_code_for_it(publish, market):
    assert "PluralRules" in publish(market).read_text(encoding="utf-8")
    fill({"Market": "Marché", "Earn": "[rien]"})
    publish(market, "--force")
    assert "no variable [rien]" in publish.messages and '"cave.fr.po" is 5% translated' in publish.messages
    for tag in ("fr", "ru"):
        market.with_suffix(f".{tag}.po").unlink()
    assert "PluralRules" not in publish(market, "--force").read_text(encoding="utf-8")


def test_the_reader_switches_in_mid_game(publish, market, visitor, axe):
    page = visitor.open(publish(market), locale="ru-RU")
    assert (page.title(), page.locator("html").get_attribute("lang")) == ("Рынок", "ru")
    page.get_by_label("Язык").last.select_option("English")
    page.get_by_role("button", name="Start").click()
    for _ in range(2):
        page.get_by_role("button", name="Earn").click()
    roll = re.search("Sword of (.)", page.inner_text("article"))[1]
    page.get_by_label("Language").select_option("Русский")
    assert f"1 монета, {roll}: ржавый Меч, лампа и верёвка" in page.inner_text("article")
    assert page.evaluate("document.activeElement.tagName") == "SELECT"
    assert (page.locator("img").get_attribute("alt"), page.locator("a[href]").count()) == ("Лавка", 0)
    assert page.get_by_role("button", name="Сводка").is_visible() and axe(page) == []
    page.locator(".controls > button").first.click()
    assert "0.5 монеты!" in page.inner_text("article")
    page.get_by_label("Язык").select_option("English")
    page.reload()
    assert page.title() == "Market"


def test_only_a_value_that_runs_the_other_way_is_kept_apart(publish, visitor):
    quest = write_quest("""
        start
            % debt = -4
            % rooms = 5
            $ guest = דוד
            $ host = Bob!
            Welcome, [guest]: [rooms] rooms, [debt] coins, says [host]
            + Pay [debt] to [guest]
    """)
    source = "Welcome, [guest]: [rooms] rooms, [debt] coins, says [host]"
    fill({source: "[host] [rooms]/9 ל[guest] *[debt]*", "Pay [debt] to [guest]": "שלם [debt]"}, quest, "he")
    page = visitor.open(publish(Path(quest)))
    page.get_by_role("button", name="Start").click()

    def kept_apart():
        return [(each.inner_text(), each.get_attribute("dir")) for each in page.locator("article bdi").all()]

    assert kept_apart() == [("דוד", "rtl"), ("דוד", "rtl")]
    page.get_by_label("Language").select_option("he")
    assert kept_apart() == [("Bob!", "ltr"), ("-4", "ltr"), ("-4", "ltr")]
    assert page.inner_text(".scene") == "Bob! 5/9 לדוד -4"
    page.get_by_role("button", name="תמליל").click()
    assert page.locator(".transcript bdi").all_inner_texts() == ["Bob!", "-4"]

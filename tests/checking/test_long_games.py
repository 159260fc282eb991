"""The rules on menus, marks, calls and prose. In these quests, `¦` ends a line."""

import pytest

from questml.analysis import survey
from questml.checking.checker import check_quest
from questml.loading import loads

FOUND = [
    ("missing-station", "start¦  = topics¦  + Ask¦    -> topcs¦  + Go", 4, 'did you mean "topics"'),
    ("missing-station", "start¦  = top¦  + Ask¦    -> start.tpo¦  + Go", 4, 'no mark "tpo" in "start"; did you'),
    ("missing-station", "start¦  --> a¦  --> bar¦    Bar¦a¦  = bar¦  --> bar", 3, 'did you mean "a.bar"'),
    ("missing-station", "start¦  -> END", 2, "write ==="),
    ("missing-station", "start¦  <-> shpo¦  + Go¦  +> start", 2, '"shpo"'),
    ("endless-jumps", "start¦  + Go¦  = a¦  Hm.¦  -> a", 5, "for ever"),
    ("dead-step", "start¦  === Won¦  Never.", 3, "the ending on line 2"),
    ("dead-step", "start¦  <-> a¦a¦  <-¦¦  Never.", 6, "the return on line 4"),
    ("dead-step", "start¦  + Go¦    -> start¦    Never.", 4, "the jump on line 3"),
    ("dead-step", "start¦  + Go¦    -> start¦  Never.", 4, "every option"),
    ("dropped-text", "start¦  + Go¦    Bye.¦  ->> start", 3, "line 4"),
    ("duplicate-label", "start¦  + Go¦  * go", 3, "line 2"),
    ("dead-end", "start¦  + Win¦    === Won¦  + Wait¦    Hm.", 4, "after this option"),
    ("dead-end", "start¦  <-> a¦a¦  Hm.", 3, "return with <-"),
    ("dead-end", "start¦  === Won ? {random 1, 2} = 1", 1, "end the game with ==="),
    ("dead-end", "start¦  --> end¦  +> food¦food¦  + Eat¦end¦  ===", 1, "lead on"),
    ("options-run-out", "start¦  = a¦  * One¦    -> a¦  * Two¦    -> a", 3, "just stops"),
    ("options-run-out", "start¦  = a¦  * One¦  * Two¦  -> a", 3, "line 5 then goes round"),
    ("options-run-out", "start¦  * One¦    -> b¦b¦  --> start", 2, "just stops"),
    ("return-without-call", "start¦  + Go¦  <-", 3, "no call leads here"),
    ("return-without-call", "start¦  <-> a¦  --> a¦a¦  <-", 5, "also come here"),
    ("call-without-return", "start¦  <-> a¦  + Go¦a¦  --> start", 2, "never returns"),
    ("call-without-return", "start¦  <-> a¦  --> start¦a¦  + Buy¦    <-¦  + Go¦    -> start", 8, "leaves a call"),
    ("menu-in-include", "start¦  --> start¦bar¦  +++¦    *¦  -> b¦b¦  + Eat", 8, "include on line 4"),
    ("unused-mark", "start¦  = a¦  Hm.", 2, '"a"'),
    ("runs-past-choice", "start¦  ==> on¦    Name¦  = on¦  Hello.", 2, "mark on line 4"),
    ("never-set", "start¦  * [Ask her]", 2, "without them"),
    ("never-set", '"T", A¦  _ won = false¦    @ achievement = Win.¦start', 2, "nothing makes it true"),
    ("never-read", '"T", A¦  % gold = 1¦start', 2, '"gold"'),
    ("plain-braces", "start¦  + Say {first of all}", 2, "{first a|b}"),
    ("plain-braces", "start¦  {cycle a|{any one}}", 2, "{any a|b}"),
    ("mistyped-sign", "start¦  + Go -> start", 2, "in the label"),
    ("mistyped-sign", "start¦  One.¦  Hi. -> start", 3, "a line of its own"),
    ("mistyped-sign", "start¦  Bye. -> END", 2, "a line of its own"),
    ("mistyped-sign", "start¦  _ wet¦  Wet. ? [wet]", 3, "on the line above"),
    ("mistyped-sign", "start¦  + Go¦  - You go.", 3, "delete the dash"),
    ("mistyped-sign", "start¦  ~ x = 1", 2, "a setter"),
    ("mistyped-sign", "start¦  + Go¦  ** nested", 3, "one sign"),
    ("mistyped-sign", "start¦  * * nested", 2, "one sign"),
    ("mistyped-sign", "start¦  +Go", 2, "a space"),
    ("mistyped-sign", "start¦  === Home ===", 2, "write === Home to"),
    ("mistyped-sign", "start¦  % gold = 1¦  gold += 2", 3, "write % gold += 2"),
    ("mistyped-sign", "start¦  % gold = 1¦  [gold]=2", 3, "write % gold = 2"),
    ("unreachable-station", "start¦  Hm.¦+ Go", 3, "not indented"),
    ("mistyped-sign", "start¦  % gold = 1¦  + Buy it? [gold] > 2", 3, "as in: ? [gold] > 2"),
    ("mistyped-sign", "start¦  _ key¦  + Open ?not [key]", 3, "as in: ? not [key]"),
    ("mistyped-sign", "start¦  % gold = 1¦  % [gold] += 2", 3, "as in % gold"),
    ("mistyped-sign", "start¦  _ key = false¦  _ [key]", 3, "as in _ key"),
    ("split-menu", "start¦  + Yes¦  Good.¦  + No¦  Pity.", 3, "line 4"),
    ("step-in-text", "start¦  ---¦    Hm.¦    -> start", 4, "line it up"),
    ("step-in-text", "start¦  --> start¦    Go¦    === Won", 4, "in the label"),
]

SOUND = [
    "start¦  -> b¦  = a¦  === Won¦  = b¦  + Go¦    -> a",
    "start¦  Kept.¦  -> a¦a¦  ===",
    "start¦  Shown.¦  + Go¦  ->> start",
    "start¦  = a¦  * One¦    -> a¦  *¦    === Done",
    "start¦  = a¦  * One¦    -> a¦  That was all.",
    "start¦  = a¦  * One¦    -> a¦  * Leave¦    === Gone",
    "start¦  <-> a¦  === Won¦  = a¦  + Go¦  <-",
    "start¦  <-> a¦  === Won¦a¦  + Die¦    -> b¦  + Live¦  <-¦b¦  === Dead",
    "start¦  <-> exits¦exits¦  --> end¦  <-¦end¦  ===",
    "start¦  --> end¦  -> more¦more¦  Hm.¦end¦  ===",
    "start¦  +> food¦  + Go¦    ===¦  -> start¦food¦  + Eat¦    Good.",
    "start¦  +> exits¦exits¦  --> end¦end¦  ===",
    "start¦  _ k = {random 0, 1}¦  === A ? [k]¦  === B ? not [k]",
    "start¦  = a¦  [visits(a)]",
    "start¦  $ to = a¦  -> [to]¦  = a¦  ===",
    "start¦  + Quit¦    @ id = quit¦  ===¦stats¦  @ screen = Stats¦  Fine.",
    "start¦  ==> on¦    Name¦  + Skip¦  = on¦  === [qmlInput]",
    "start¦  Hm.¦late¦  +++¦    *¦  === Late",
    '"T", A¦  _ won = false¦    @ achievement = Win.¦start¦  _ won',
    "start¦  - Hello.¦  + Go¦  - Bye.¦  *Very* odd, ** and ** so.¦  ~ The End ~¦  A -> B¦  Quoi ? Rien.",
    "start¦  Two and two = 5",
    "start¦  $ hero = Ann¦  + Who? [hero]",
    "start¦  $ stat = wit¦  % [stat] += 1¦  [wit]",
    "start¦  + Go on¦  One.¦¦  + And on¦  Two.",
    "start¦  ---¦    * eggs¦    + milk¦    ===¦    -> see below",
    r"start¦  \{first of all} {first a|b} {{any one}",
]


def quest_of(text):
    return loads(text.replace("¦", "\n"), "ql")


@pytest.mark.parametrize(("code", "text", "line", "words"), FOUND)
def test_found(code, text, line, words):
    found = [each for each in check_quest(quest_of(text)) if each.code == code]
    assert [(each.location.line, words in each.message) for each in found] == [(line, True)], found


@pytest.mark.parametrize("text", SOUND)
def test_a_sound_quest_has_no_findings(text):
    assert check_quest(quest_of(text)) == []


def test_links_have_their_kind_and_mark():
    found = survey(quest_of("start¦  = a¦  <-> b.c¦  +> b¦  -> a¦b¦  = c¦  <- start"))
    links = [link for station in found.stations for link in station.links]
    assert [(link.kind, link.targets[0].authored.id, link.mark and link.mark.id) for link in links] == [
        ("call", "b", "c"),
        ("shared", "b", None),
        ("goto", "start", "a"),
        ("return", "start", None),
    ]

"""In these quests, `|` ends a line. examples.txt has the plain case of each rule; here are the edges."""

import pytest

from questml import Game, TurnError
from questml.checking import spelling
from questml.checking.checker import check_quest
from questml.checking.spelling import Speller, is_typo
from questml.loading import load, loads

FOUND = [
    ("never-set", "start|  ---|    a|    b [sic]", 4, r"write \["),
    ("never-set", "start|  --> start|    [Persuade] Let me in", 3, r"write \["),
    ("never-set", "start|  <-- ? [qmlSeconds]|    [Lie and run]", 3, r"write \["),
    ("never-set", "start|  _ persuaded|  --> start|    [Persuade] Let me in", 4, r'"persuaded"? If not, write \['),
    ("never-set", 'start|  <choice station="start">[Persuade]</choice>', 2, "write [["),
    ("never-set", "start|  --> start ? [key]|    Go", 2, "correct the name"),
    ("missing-station", "start|  --> cellar Go down|cellar", 2, 'the label "Go down" goes on the next line'),
    ("missing-station", "start|  --> old cellar: go down|old|old cellar", 2, 'mean "old cellar", the label "go down"'),
    ("missing-station", "start|  ==> back - Say it", 2, 'the label "Say it"'),
    ("missing-station", "start|  --> cellar dor|cellar|cellar door", 2, 'did you mean "cellar door"'),
    ("missing-station", "start|  --> start // again|    Go", 2, "the comment on a line of its own"),
    ("missing-target", "start|  % n = [n] + 1|  --> cellar Pay [n] coins|cellar", 3, "goes on the next line"),
    ("missing-target", "start|  % n = [n] + 1|  --> day [n]|night 1", 3, 'a name like "day …"'),
    ("missing-target", "start|bar|  +++|    start|  --> see [qmlStation] ? [a]", 5, '"see start"'),
    ("missing-target", "start|  --> a|a|see a|bar|  +++|    a|    start|  --> see [qmlStation]", 9, 'in "start"'),
    ("missing-target", "start|bar|  +++|    start|  ->> b|b|  --> see [qmlStation]", 7, '"see …"'),
    ("step-in-text", "start|  --> start|    Ask|    ---|      Her son.", 4, "shown in the label"),
    ("step-in-text", "start|  --> start|    Ask|    ? [a]|      _ b", 4, "setters run whatever it says"),
    ("step-in-text", "start|  --> start|    Ask|    ...|      _ b", 4, "setters run"),
    ("step-in-text", "start|  --> start|    Ask|    ->> unwritten", 4, "move it"),
    ("step-in-text", "start|  <--|    Ask|    ( map.png )", 4, "move it"),
    ("step-in-text", "start|  ==> start|    Say|    % tries = 1", 4, "move it"),
    ("step-in-text", "start|  ---|    a|    --- ? [b]|      c", 4, "line it up"),
    ("step-in-text", "start|  ---|    a|    <--", 4, "line it up"),
    ("step-in-text", "start|  ---|    a|    -// mend this", 4, "line it up"),
    ("comment-in-text", "start|  ---|    See https://a.example. // mend this", 3, r"write \//"),
    ("comment-in-text", "start|  --> start|    Go //later", 3, "shown to the player"),
    ("comment-in-text", "start|  $ hero = Mira // for now", 2, "a part of this line"),
    ("comment-in-text", "start|  _ lamp// lit", 2, "a part of this line"),
    ("comment-in-text", "start|hall // the big one", 2, "a line of its own"),
    ("comment-in-text", '"T", A // me|start', 1, "a line of its own"),
    ("comment-in-text", "start|  ( a.png )|    @ text = A gate // redraw", 3, "a line of its own"),
    ("comment-in-text", "start|bar|  +++|    * // everywhere", 4, "a line of its own"),
    ("star-in-word", "start|  ---|    So,|    what the h*ck is|    this r*t?", 4, r"write \*"),
    ("star-in-word", "start|  --> start|    F**k this s**t", 3, r"write \*"),
    ("star-in-word", "start|  ---|    f***ing b***ard", 3, r"write \*"),
    ("star-in-word", "start|  ---|    [a]*2 and [b]*3", 3, r"write \*"),
    ("star-in-word", "start|  ---|    2*3*4", 3, r"write \*"),
    ("never-set", "start|  ---|    [number of coins]", 3, "[number of coins] is read"),
    ("never-set", "start|  _ a|  --- ? [not a]|    b", 3, "put the operator outside"),
    ("never-set", "start|  ---|    [qmlStaton]", 3, '"qmlStation"'),
    ("never-set", "start|  $ i = a|  % price of a = 1|  ---|    [prise of [i]]", 4, "[prise of …]"),
    ("never-read", "start|  % gold = 1|  % gald = [gald] + 1|  ---|    [gold]", 3, 'did you mean "gold"'),
    ("similar-names", "start|  _ has key|  _ hasKey|  ---|    [has key] [haskey] [has key]", 3, "spacing"),
    ("negated-state", 'start|  <state name="not wet"/>', 2, '<state name="wet" value="false"/>'),
    ("mixed-kinds", "start|  _ a|  ==> start|    @ name = a", 4, "as a state on line 2"),
    ("missing-target", "start|  --> room {random 1, 2}|room 1", 2, '"room 2"'),
    ("missing-target", "start|  $ a = start|  $ a = strat|  --> [a] ? [b]", 4, '"strat"'),
    ("missing-station", "start|  --> two:gate", 2, 'no chapter "two"'),
    ("missing-station", "start|  --> two.ql:gate", 2, 'without its extension, as in "two:gate"'),
    ("unreachable-station", "start|  ---|It is dark.|  --> start", 3, "if it is text, indent it"),
    ("duplicate-station", "start|  --> _a|_a|_a", 4, "already used"),
    ("duplicate-station", "start|a|  @ screen = Stats|b|  @ screen = stats", 5, '"a" is a screen named "stats" too'),
    ("unreachable-station", "start|a|  --> b|b", 4, 'such as "a"'),
    ("unreachable-station", "start|  $ to = a|  --> [to]|a|b", 5, 'nothing leads to "b"'),
    ("unreachable-station", "start|  $ to = [qmlLastStation]|  --> [to]|b", 4, '"b"'),
    ("unmatched-include", "start|bar|  +++|    bar|    start", 4, "never included in itself"),
    ("unmatched-include", "start|bar|  +++|    st*rt", 4, "only at the start or the end"),
    ("endless-jumps", "start|  --> a|a|  ->> a", 4, "a → a"),
    ("back-from-start", "start|  ->> a|a|  ->> back", 4, "nowhere to go back"),
    ("back-from-start", "start|bar|  +++|    *|  <--", 5, "nowhere to go back"),
    ("back-loop", "start|  --> a|a|  --> take|  <--|take|  ->> a", 5, "to itself"),
    ("back-loop", "start|  --> a|a|  --> [qmlStation]|  <--", 5, "to itself"),
    ("back-loop", "start|  --> a|a|  --> b|  <--|b|  <--", 5, "never out"),
    ("dropped-text", "start|  ? [a]|    ---|      x|  ->> b|b", 3, "line 5"),
    ("dropped-text", "start|  --> b|  ? [a]|    ->> b|  ...|    ->> b|b", 2, "this choice"),
    ("dead-step", "start|  ? [a]|    ->> b|  ...|    ->> b|  _ a|b", 6, "every branch"),
    ("dead-step", "start|  ? [a]|    ->> b|    _ a|b", 4, "line 3"),
    ("constant-check", "start|  --> start ? [a] and not [a]", 2, "always false"),
    ("constant-check", "start|  --> start ? [a] > 5 and [a] < 3", 2, "always false"),
    ("constant-check", "start|  --> start ? [a] = 1 or 2", 2, "two whole checks"),
    ("constant-check", "start|  --> start ? 'has key'", 2, "write [has key]"),
    ("constant-check", "start|  --> start ? {random 1, 6} + {random 1, 6} > 12", 2, "always false"),
    ("constant-check", "start|  --> start ? [a] = [a]", 2, "always true"),
    ("constant-check", "start|  --> start ? [qmlVisits(start)] >= 0", 2, "always true"),
    ("shadowed-branch", "start|  ? [a]|    _ b|  ? [a] and [b]|    _ c", 4, "never runs"),
    ("hidden-choices", "start|  --> a|a|  --> start ? [key]", 3, '"a"'),
    ("hidden-choices", "start|  --- ? [x]|    Lit.|  _ x|  --> start ? {random 1, 9} > 1", 1, '"start"'),
    ("hidden-choices", "start|  ->> a ? {random 1, 2} = 1|  ->> a ? {random 1, 2} = 2|a", 1, '"start"'),
    ("duplicate-label", "start|  --> a|  --> start ? [x]|a", 3, "has a label"),
    ("duplicate-label", "start|  ? [x]|    --> a|      *Go*|  --> start|    go|a", 5, "line 3"),
    ("unknown-class", '<style><class name="hint" style=""/></style>|start|  --- hnt|    a', 3, '"hint"'),
    ("unknown-class", '<style><class name="a" inherits="b" style=""/></style>|start', 1, '"b"'),
    ("step-in-text", "start|  --> start ? [has bag]|    Go|    _has bag", 4, 'a space after "_"'),
    ("step-in-text", "start|  ---|    You have [gold].|    % gold = [gold] + 1|b", 4, "line it up"),
    ("misspelt-function", "start|  $ a = {uper [b]}", 2, "{upper [name]}"),
    ("never-set", "start|  _ has wine|  --> start ? [wines] < 2", 3, "set it somewhere"),
    ("never-set", "start|  _ seen tower|  --> start ? [seen cove]", 3, "set it somewhere"),
    ("never-set", "start|  _ has oar|  --> start ? [oar]", 3, '"has oar"'),
    ("never-set", "start|  % hour = 1|  ---|    [hour formt 00]", 4, "[hour format 00]"),
    ("missing-station", "start|  --> room 12|room 13", 2, "add it"),
    ("negated-state", "start|  _ not_wet", 2, "_ wet = false"),
    ("plus-sign", "start|  % gold = +5 * [level]", 2, "[gold] + …"),
    ("plus-sign", "start|  % gold = +5|  % gold = -3", 3, "[gold] - 3"),
    ("constant-check", "start|  --> start ? [qmlLastStation] = 'strat'", 2, 'did you mean "start"'),
    ("constant-check", "start|  $ job = cook|  --> start ? [job] = 'cok' or [a]", 3, "a part of this check"),
    ("constant-check", "start|  $ job = cook|  --> start ? [job] = 'cok' and [a]", 3, 'did you mean "cook"'),
    ("dropped-text", "start|  ---|    a|  ->> b ? [x] > 3|  ->> b ? [x] <= 3|b", 2, "up to line 5"),
    ("dropped-text", "start|  ---|    a|  ? [x]|    ->> b|  ? not [x]|    ->> b|b", 2, "one of the jumps"),
]

NOT_FOUND = [
    ("unreachable-station", "start|  --> cellar Go down|cellar"),
    ("missing-target", "start|  --> a|a|see a|bar|  +++|    *|  --> see [qmlStation] ? [qmlStation] = 'a'"),
    ("missing-target", "start|  ->> a|a|see a|bar|  +++|    a|    start|  --> see [qmlStation]"),
    ("missing-target", "start|see start|bar|  +++|    start|  ->> b|b|  --> see [qmlStation]"),
    ("step-in-text", "start|  ---|    a|    ---|    b|    ...|    (an aside)|    — Hello,|      she said.|    ? Who"),
    ("step-in-text", "start|  --> start|    ...|  <--|    <--|  --> start|    (Lie.)|    % a = 1|      @ max = 2"),
    ("step-in-text", "start|  ---|    <poem>|    ---|      a|    </poem>|  --> start"),
    ("comment-in-text", r"start|  // a // b|  -// a // b|    c // d|  ---|    http://a.example a \// b // // /"),
    ("comment-in-text", "start|  _ a = [b] = 'x // y'|  --- ? [b] = 'x // y'|    {upper 'x // y'}"),
    (
        "star-in-word",
        r"start|  ---|    *a b*, un*believ*able, *New York*er, 2 * 3, h\*ck r\*t, これは*大事、とても*です",
    ),
    ("star-in-word", "start|  ---|    h<emphasis>ck r</emphasis>t"),
    ("never-set", "start|  ==> start|  _ [qmlInput] seen|  ---|    [rope seen] [ [qmlInput] seen]"),
    ("never-set", "start|  % n = 1|  ---|    [n verbose] [number n] [n format 00] [[plain]"),
    ("never-read", "start|  _ has a|  ---|    {states 'has'}"),
    ("never-read", "start|  $ i = a|  % price of a = 1|  ---|    [price of [i]]"),
    ("never-read", "start|  _ hasKey|  ---|    [has key]"),
    ("similar-names", "start|  _ has cat|  _ has hat|  _ door 1|  _ door 2|  ---|    {states ''}"),
    ("negated-state", "start|  _ not hungry|  --- ? [not hungry]|    a"),
    ("mixed-kinds", "start|  $ a = x|  _ a = false"),
    ("mixed-kinds", "start|  % age = 0|  ==> start|    @ name = age"),
    ("plus-sign", "start|  % a = -5|  % a = [a] + 5"),
    ("missing-target", "start|  $ to = none|  $ to = start|  --> [to]"),
    ("missing-target", "start|  % n = {random 1, 9}|  --> room [n] ? [n] < 2|room 1"),
    ("unreachable-station", "start|  ==> [qmlInput]|a|b"),
    ("unreachable-station", "start|  --> A  b|a b"),
    ("unreachable-station", "start|  % n = [n] + 1|  --> day [n]|day 1|day 20"),
    ("endless-jumps", "start|  ->> a ? {random 1, 2} = 1|  ->> start|a"),
    ("back-from-start", "start|  <-- ? [qmlLastStation] <> ''|  --> start"),
    ("back-loop", "start|  --> a|a|  --> b|  <--|b|  --> start"),
    ("dropped-text", "start|  ---|    a|  ->> b ? [x]|b"),
    ("dropped-text", "start|  ( a.ogg )|    @ default = true|  ->> b|b"),
    ("constant-check", "start|  --> start ? [never set] > 3"),
    ("constant-check", "start|  --> start ? {random 1, 6} > {random 1, 6}"),
    ("constant-check", "start|  % a = [a] + 0.5|  --> start ? [a] > 2 and [a] < 3"),
    ("constant-check", "start|  ==> start ? [qmlInput] = 'open'"),
    ("constant-check", "start|  % d = {random 1, 6}|  ? [d] = 1|    _ a|  ? [d] < 7|    _ b"),
    ("shadowed-branch", "start|  ? [a] > 5|    _ b|  ? [a] > 2|    _ c|  ? [a] <= 2|    _ d|  ...|    _ e"),
    ("hidden-choices", "start|  _ key|  --> a|a|  --> start ? [key]"),
    ("hidden-choices", "start|  ? {random 1, 2} = 1|    --> start|  ...|    ---|      You die."),
    ("hidden-choices", "start|  % d = {random 0, 1}|  --- ? [d] = 0|    You die.|  --> start ? [d]"),
    ("duplicate-label", "start|  --> a ? [x]|    Go|  --> start ? [y]|    Go|a"),
    ("duplicate-label", "start|  ? [x]|    --> a|  ...|    --> start|a"),
    ("unknown-class", "start|  --- qmlDisplay mood[x]|    a"),
    ("misspelt-function", "start|  ---|    {sigh} {a long aside} {{randon 1, 6}"),
    ("braced-name", "start|  % gold = 1|  ---|    {{gold} {silver}"),
    ("step-in-text", "start|  ---|    --> this way|    $5 [a]|    \\--> start|  --> start|    50%|    _ a"),
    ("missing-media", "start|  ( https://example.org/a.png )|  ( [picture].png )"),
    ("plus-sign", "start|  % gold = +5 + [gold]"),
    ("similar-names", "start|  _ enemyXPos|  _ enemyYPos|  _ teamAScore|  _ teamBScore|  ---|    {states ''}"),
    ("constant-check", "start|  --> start ? [qmlLastStation] = 'START' or [qmlLastStation] = 'two:gate'"),
    ("dropped-text", "start|  ---|    a|  ->> b ? [x] > 3|  ->> b ? [x] < 3|b"),
    ("dropped-text", "start|  ---|    a|  ->> b ? [x]|  _ x|  ->> b ? not [x]|b"),
]


def findings(text, code):
    return [each for each in check_quest(loads(text.replace("|", "\n"), "ql")) if each.code == code]


@pytest.mark.parametrize(("code", "text", "line", "words"), FOUND)
def test_found(code, text, line, words):
    assert any(each.location.line == line and words in each.message for each in findings(text, code))


@pytest.mark.parametrize(("code", "text"), NOT_FOUND)
def test_no_false_alarm(write, code, text):
    quest = load(write("cave.ql", text.replace("|", "\n")))
    assert [each.message for each in check_quest(quest) if each.code == code] == []


def test_a_loop_with_no_way_out_does_not_use_up_the_games():
    pits = "|  --> pit" * 40
    text = f"start{pits}|  --> gate|pit|  --> pit|gate|  --> start ? [key]"
    assert len(findings(text, "hidden-choices")) == 1


def test_a_misplaced_step_is_reported_without_the_steps_below_it():
    assert len(findings("start|  --> start|    Go|    ? [a]|      ---|        b|      ->> start", "step-in-text")) == 1


@pytest.mark.parametrize("step", ["--> cellar Go down|    Go", "->> cellar Go down", "--> cellar 2"])
def test_only_a_choice_without_a_label_is_told_where_that_goes(step):
    (finding,) = findings(f"start|  {step}|cellar", "missing-station")
    assert "label" not in finding.message


def test_a_failed_turn_says_where_the_label_goes():
    game = Game(loads("start\n  --> cellar Go down\ncellar\n", "ql"))
    with pytest.raises(TurnError, match='the label "Go down" goes on the next line'):
        game.choose(1)


def test_a_name_is_reported_once():
    text = "start|  _ b|  % b = [a]|  $ b = [a]|  _ b = [a]"
    assert [len(findings(text, code)) for code in ("never-set", "never-read", "mixed-kinds")] == [1, 1, 1]


@pytest.mark.parametrize(
    "step", ["--> a ?[n]", "--> a? [n]", "->> a?[n] > 3", "--> a ?not [n] = 1", "==> a ?true", "--> [to] ?[n]"]
)
def test_a_check_without_its_spaces_is_an_error_with_no_echo(step):
    quest = loads(f"start\n  {step}\n  % n = [n] + 1\n  $ to = start\n{'a' * ('[to]' not in step)}\n", "ql")
    (finding,) = check_quest(quest, ["never-read", "dead-step"])
    assert (finding.severity, *finding.location[1:]) == ("error", 2, 3 + step.index("?"))
    assert 'put a space on both sides of the "?"' in finding.message


def test_an_id_may_have_a_question_mark():
    assert check_quest(loads("start\n  --> why? {random 1, 2}\nwhy? 1\nwhy? 2\n", "ql")) == []


def test_steps_that_are_not_indented_are_named_and_have_no_echo():
    found = check_quest(loads("start\n---\n--> hall ? [lamp]\nhall\n_ lamp\n---\n", "ql"))
    assert [(each.location.line, each.message.endswith("; indent it")) for each in found] == [
        (line, True) for line in (2, 3, 5, 6)
    ]


def test_missing_media_names_a_near_file(write):
    write("media/map.jpg", "")
    write("media/Here.PNG", "")
    quest = load(write("cave.ql", '"T", A\n  @ cover = front.png\nstart\n  ( map.png )\n  ( here.png )\n'))
    cover, picture = check_quest(quest)
    assert (cover.code, cover.location.line) == ("missing-media", 2)
    assert 'did you mean "media/map.jpg"?' in picture.message


@pytest.mark.parametrize(
    ("one", "other", "maybe", "surely"),
    [
        ("has key", "has_key", True, True),
        ("gold", "glod", True, True),
        ("strength", "strenght", True, True),
        ("stamina", "stamena", True, True),
        ("has cat", "has hat", True, False),
        ("planet", "plane", True, False),
        ("player a", "player b", False, False),
        ("hp", "mp", False, False),
        ("flag 12", "flag 13", False, False),
        ("cell 1 12", "cell 11 2", False, False),
    ],
)
def test_typos(one, other, maybe, surely):
    assert (is_typo(one, other), is_typo(one, other, surely=True)) == (maybe, surely)


def test_suggestions_stay_cheap_and_right_for_thousands_of_names(monkeypatch):
    compared = []

    def nearest(name, candidates):
        compared.extend(candidates := list(candidates))
        return real(name, candidates)

    real = spelling.nearest
    monkeypatch.setattr(spelling, "nearest", nearest)
    speller = Speller(f"the room {number}" for number in range(3000))
    assert all(speller.nearest(f"the rom {number}") == f"the room {number}" for number in range(3000))
    assert len(compared) < 3000 * 3000 / 20

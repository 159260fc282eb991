import pytest

from questml import ReadError, TurnError
from questml.diagnostics import TurnLimitError
from tests.playing import holds, printed

SETUP = """<number name="fish" value="9"/><string name="boat" value="Marigold"/><string name="depth" value=" -2.5 "/>
<state name="owns Net"/><state name="owns oar"/><string name="blank" value=""/><string name="ware" value="oar"/>
<number name="cost of oar" value="3"/><number name="number of gulls" value="4"/><number name="king's tax" value="2"/>"""


def value(expression, **options):
    return printed(f"{{if true, {expression}}}", SETUP, **options)


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("2 + 5 * 4", "22"),
        ("(2 + 5) * 4", "28"),
        ("20 - 5 - 1", "14"),
        ("-3 ^ 2", "-9"),
        ("3 ^ 2 ^ 2", "81"),
        ("4 ^ -1", "0.25"),
        ("2 ^ -1 ^ 2", "0.25"),
        ("2 * -3 ^ 2", "-18"),
        ("- - 4", "4"),
        ("+ [depth]", "-2.5"),
        ("9 / 4", "2.25"),
        ("9 \\ 4", "2"),
        ("-9 \\ 4", "-2"),
        ("2.5 \\ 1", "2"),
        ("3.5 \\ 1", "4"),
        ("12 \\ 2 * 3", "2"),
        ("-9 mod 4", "-1"),
        ("9 mod -4", "1"),
        ("1 + 9 mod 5", "5"),
        ("2 & 1 + 1", "22"),
        ("[boat] * 3", "0"),
        ("[owns net] + [owns sail]", "1"),
        (".5 + 1.", "1.5"),
        ("0.1 * 3", "0.3"),
        ("1 / 7", "0.142857142857143"),
        ("1 / 10 ^ 9", "0.000000001"),
        ("-1 * 0", "0"),
        ("2 ^ 53", "9007199254740992"),
        ("2 ^ 51 + 0.5", "2251799813685250"),
        ("1 > 2", "0"),
        ("2 > 1", "true"),
        ("'[king's tax] pence'", "2 pence"),
        ("‘it’s’ & “ so”", "it’s so"),
    ],
)
def test_value(expression, result):
    assert value(expression) == result


@pytest.mark.parametrize(
    "check",
    [
        *(
            f"[fish] {spelling} 9"
            for spelling in ("=", "==", "EQUAL", "<=", "=<", ">=", "=>", "above equal", "= below")
        ),
        *(f"[fish] {spelling} 10" for spelling in ("<", "lower", "below", "<>", "!=", "lower greater")),
        "[fish]greater8",
        "[depth] < -2",
        "'10' > '9'",
        "'b10' < 'b9'",
        "[boat] = ' MARIGOLD'",
        "'Straße' = 'STRASSE'",
        "'e\u0301' = '\u00c9'",
        "[unset] = 0 and [unset] = '' and [unset] = false",
        "[OWNS \u00a0 net]",
        "not [fish] = 3",
        "![blank] && !'0.0' && !' False '",
        "false or true xor false",
        "true || 1 / 0",
        "not (false and 1 / 0)",
        "{contains [boat], 'GOLD'}",
        "{containsWord 'a (red) herring!', 'Red'}",
        "not {containsWord 'herrings', 'herring'}",
        "not {containsWord 'a, b', ''}",
    ],
)
def test_true_check(check):
    assert holds(check, SETUP)
    assert not holds(f"not ({check})", SETUP)


@pytest.mark.parametrize(
    ("template", "text"),
    [
        ("[fish] on [boat]", "9 on Marigold"),
        ("[unset] [owns net] ([blank])", "0 true ()"),
        ("[fish format 000] [depth format 00]", "009 -02.5"),
        ("[fish verbose] {verbose 21} {verbose 113} {verbose 42} {verbose -3}", "9th 21st 113th 42nd -3rd"),
        ("[number fish] [string boat] [state owns oar]", "9 Marigold true"),
        ("[number of gulls] [number of gulls format 00]", "4 04"),
        ("[cost of [ware]] [cost of [ware] verbose] [ [ware]]", "3 3rd 0"),
        ("[[fish] {{upper 'a'} <<random 1, 2>", "[fish] {upper 'a'} <random 1, 2>"),
        ("[ ] [open {sic} {upper <randomly>", "[ ] [open {sic} {upper <randomly>"),
        ("{states 'owns'}|{states 'owns n'}|{states 'own '}", "net, oar|et|"),
        ("{UPPER [boat]} {lower 'É}'}", "MARIGOLD é}"),
        ("{repeatString '-', 2.5}|{repeatString 'x', -1}|", "--||"),
        ("gull{if [number of gulls] > 1, 's'}{if false, 1 / 0}", "gulls"),
        ("[qmlTitle] [QMLSTATION] [qmlVersion] [qmlServer]", "Trial start 2.032 false"),
        ("[visits(start)] {visits(who's there)} [qmlVisits([ware])]", "0 0 0"),
    ],
)
def test_template(template, text):
    assert printed(template, SETUP) == text


def test_a_computed_name_is_a_name_and_nothing_more():
    assert printed("[ [x]]", SETUP + "<string name='x' value='fish verbose'/>") == "0"


def test_states_are_listed_in_the_order_in_which_they_last_became_true():
    steps = (
        "<state name='x a'/><state name='x b'/><state name='x a' value='false'/><state name='x a'/><state name='x b'/>"
    )
    assert printed("{states 'x'}", steps) == "b, a"


def test_dice_roll_left_to_right_and_only_when_reached():
    template = "{random 1, 4}{if false, {random 1, 4}}<random 9.4, 6>{random 2, 2} [number {random 1, 2}]"
    assert printed(template, rolls=[3, 9, 2, 1]) == "392 0"


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("1 / [unset]", "division by zero"),
        ("1 mod 0.4", "division by zero"),
        ("1 \\ 0", "division by zero"),
        ("0 ^ -1", "division by zero"),
        ("(-1) ^ 0.5", "not a real number"),
        ("2 ^ 53 * 2", "too large"),
        ("9 ^ 9 ^ 9 ^ 9", "too large"),
        ("{repeatString '9', 400} * 0", "too large"),
        ("{random 1, {repeatString '9', 400}}", "too large"),
        ("{repeatString 'ab', 10 ^ 12}", "string-length"),
        ("{repeatString 'a', 999999} & {repeatString 'a', 9}", "string-length"),
    ],
)
def test_fault(expression, cause):
    with pytest.raises(TurnError, match=cause) as caught:
        value(expression)
    assert isinstance(caught.value, TurnLimitError) == (cause == "string-length")


def test_a_name_that_the_quest_sets_is_no_form_even_while_it_is_unset():
    setup = '<state name="be verbose" value="false"/><state name="String Band" value="false"/><state name="band"/>'
    assert printed("[be verbose] [string band] [state band]", setup) == "0 0 true"


def test_the_function_lower_does_not_count_as_an_operator():
    assert printed("{lower 'A'" + " & ''" * 200 + "}") == "a"


def test_not_between_two_values_is_explained():
    with pytest.raises(ReadError, match="write <> for unequal"):
        printed("{if 1 not equal 2, 3}")

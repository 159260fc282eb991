"""Quests written to mislead one reduction each, held against the search that has none."""

import pytest

from tests.verifying.test_against_naive_search import compare, compare_versions, few_jumps  # noqa: F401
from tests.verifying.ticking import ticking_clock  # noqa: F401

QUESTS = {
    "a count names the target": """
start
    % n = [n] + 1
        @ max = 4
    --> start
    --> room [n]
room 1
room 2
    --> start
room 4
""",
    "a count names the variable": """
start
    % n = [n] + 1
        @ max = 4
    _ seen [n] = {random 0, 1}
    --> start ? [n] < 4
    --> end ? [seen 3] and not [seen 2]
end
""",
    "a count is the bound of another number": """
start
    % cap = [cap] + 1
    % n = 9
        @ max = [cap]
    --> start ? [cap] < 7
    --> hall
hall
    % n = 20
    ->> five ? [n] = 5
five
""",
    "a count is the size of a die": """
start
    % n = [n] + 1
    --> start ? [qmlVisits(start)] < 4
    --> roll
roll
    ->> high ? {random 1, [n]} > 3
    ->> low ? {random 1, 4} = 1
high
low
""",
    "a bound lowers a count that only rises": """
start
    % n = [n] + 1
    --> start ? [qmlVisits(start)] < 6
    --> cut
cut
    % n = [n] + 1
        @ max = 2
    ->> two ? [n] = 2
two
""",
    "a setter divides, for one of two targets": """
start
    ->> rich ? [share] > 1
    --> hall
hall
    % heads = {random 0, 2}
    $ next = {if {random 0, 1}, 'end', 'start'}
    --> [next]
        % share = 4 / [heads]
rich
end
""",
    "a setter divides on the way back": """
start
    ->> rich ? [share] > 1
    --> bank
    --> yard
yard
    % share = 0
    --> bank
    --> end
bank
    % heads = {random 1, 3} - 1
    <--
        % share = 4 / [heads]
rich
end
""",
    "back after a jump and from an include": """
start
    --> a
    --> b
a
    ->> shop
b
    --> shop
    --> end ? [bought] and [qmlLastStation] = 'shop'
shop
    _ bought
menu
    +++
        shop
    <--
end
""",
    "a jump back": """
start
    --> a
    --> b
a
    --> bounce
    --> end ? [qmlVisits(bounce)] = 2
b
    --> bounce
bounce
    ->> back ? {random 1, 3} > 1
    --> start
end
""",
    "the last station is kept for later": """
start
    --> a
    --> b
a
    --> camp
    --> end ? [rested]
b
    --> camp
camp
    --> sleep
        $ from = [qmlLastStation]
sleep
    _ rested
    --> [from]
end
""",
    "an exclusive include sets what the next one checks": """
start
    --> start
    --> end ? [hunger] = 2
first
    +++
        start
    % hunger = [hunger] + 1
second
    +++ ? [hunger] > 3
        @ process = exclusive
        *
    ->> starved
starved
    --> start ? [hunger] < 5
end
""",
    "an include overwrites only sometimes": """
start
    % n = {random 1, 3}
    --> hall
hall
    --> judge
thief
    +++ ? {random 1, 2} = 1
        hall
    % n = 0
judge
    ->> rich ? [n] = 3
rich
""",
    "a reset in the middle of a turn": """
start
    % n = {random 1, 3}
        @ max = 2
    ->> wipe ? {random 1, 2} = 1
    --> judge
wipe
    @ states = reset
    ->> judge ? {random 1, 2} = 1
    <-- ? [qmlLastStation]
    --> judge
judge
    % n = [n] + 2
    ->> two ? [n] = 2 and [qmlVisits(*)] = 1
two
""",
    "a station that resets does not when it is included": """
start
    _ key
    --> hall
hall
    --> door
wipe
    @ states = reset
    +++
        hall
door
    ->> in ? [key]
in
""",
    "the order of states": """
start
    --> start
        _ has a
    --> start
        _ has b
    --> start
        _ has a = false
    --> start
        % has b = 1
    --> end ? {states 'has'} = 'b, a'
end
""",
    "states name the target": """
start
    _ got x = {random 0, 1}
    _ got y = {random 0, 1}
    --> to {states 'got '}
to x
to x, y
to y
""",
    "visits of a computed station": """
start
    $ where = {if {random 0, 1}, 'a', 'b'}
    --> a ? [qmlVisits(*)] < 5
    --> b ? [qmlVisits(*)] < 5
    --> end ? [qmlVisits([where])] = 2
a
    --> start
b
    ->> start
end
""",
    "typed text is copied, and the first copy overwritten": """
start
    ==> again
again
    $ first = [qmlInput]
    ==> judge
judge
    ->> both ? [first] = 'red' and {upper [qmlInput]} = 'key'
    ->> one ? [first] = 'key'
both
one
""",
    "typed text is compared with a die": """
start
    % secret = {random 1, 3}
    ==> judge
judge
    ->> right ? [qmlInput] = [secret]
    ->> low ? [qmlInput] < [secret]
right
low
""",
    "typed text is compared with a word that changes later": """
start
    $ word = red
    ==> wait
wait
    ? {random 1, 2} = 1
        $ word = key
    ->> right ? [qmlInput] = [word]
right
""",
    "a name is a state, a number and a string in turn": """
start
    --> judge
        _ x
    --> judge
        % x = 1
    --> judge
        $ x = 1
judge
    ->> word ? [x] = 'true'
    ->> one ? [x] = 1
word
one
""",
    "a count is compared as text": """
start
    % n = [n] + 1
    --> start ? [qmlVisits(start)] < 12
    --> end ? [n] > '1 x' and [n] < '2' or {contains [n], 11}
end
""",
    "the turn fails only in an image": """
start
    % n = [n] + 1
    ( pic{verbose 6 / (3 - [n])}.png )
    --> start ? [qmlVisits(start)] < 5
    --> end
end
""",
    "a setter with two steps divides, for one of two targets": """
start
    ->> rich ? [share] > 1
    --> hall
hall
    % heads = {random 0, 2}
    $ next = {if {random 0, 1}, 'end', 'start'}
    --> [next]
        $ copy = [heads]
        % share = 4 / [copy]
            @ max = 9 / ([heads] - 2)
rich
end
""",
    "a choice reads the last station as it is taken": """
start
    --> a
    --> b
a
    --> hall
b
    --> hall
hall
    --> judge
        _ from a = [qmlLastStation] = 'a'
judge
    ->> yes ? [from a]
yes
""",
    "an include jumps back, to a station that sets a variable": """
start
    % n = [n] + 1
    --> hall ? [n] < 4
    --> end ? [n] = 3
hall
    --> start ? [n] < 6
echo
    +++ ? {random 0, 1}
        hall
    ->> back
end
""",
    "a variable holds the word back": """
start
    --> a
    --> b
a
    $ to = back
    --> hall ? not [seen]
    --> end ? [seen]
b
    $ to = a
    --> hall
hall
    _ seen
    --> [to]
end
""",
    "an input has a computed name": """
start
    $ who = {if {random 0, 1}, 'cat', 'dog'}
    $ name of cat = red
    ==> judge
        @ name = name of [who]
judge
    ->> both ? [name of cat] = 'red' and [name of dog] = 'key'
    ->> cat ? [name of cat] = 'key'
both
cat
""",
    "a bound is given through a computed name": """
start
    $ who = {if {random 0, 1}, 'cat', 'dog'}
    % hp [who] = 0
        @ max = 2
    --> hall
hall
    % hp cat = [hp cat] + 1
    --> hall ? [qmlVisits(hall)] < 5
    --> end ? [hp cat] mod 4 = 0
end
""",
    "a large die is stored, and asked about later": """
start
    % luck = {random 1, 120}
    --> hall
hall
    % copy = [luck]
    ->> top ? [copy] >= 119.5
    ->> low ? not ([luck] > 7)
top
low
""",
    "a sum of a count goes on counting the other way": """
start
    % n = [n] + 1
    --> start ? [n] < 9 or [qmlVisits(start)] = 8
    --> hall
        % left = 3 - [n]
hall
    % left = [left] + 1
    ->> hall ? [left] < 0 and [qmlVisits(hall)] < 3
    ->> owing ? [left] = -2
owing
""",
    "a sum of two counts is asked for its remainder": """
start
    % n = [n] + 2
    % sum = [n] + [qmlVisits(*)] - 1
    % copy = [sum] + 0
    --> start ? [sum] < 20
    --> end ? [copy] mod 5 = 4
end
""",
    "a variable has the name of a form": """
start
    % n = {random 1, 2}
    --> judge
    --> judge
        $ n verbose = 2nd
judge
    ->> second ? [n verbose] = '2nd'
second
""",
    "a choice inside text has a check, as the text has": """
start
    % n = [n] + 1
    --- ? [n] mod 2 = 0
        Go <choice station="end" check="[n] greater 3">on</choice>.
    --> start ? [qmlVisits(start)] < 6
end
""",
    "the way into a trap is longer than the way to its station": """
start
    _ key
    --> hall
    --> side
side
    --> hall
        _ key = {random 0, 1}
hall
    --> hall
    --> out ? [key]
out
""",
}
PAIRS = {
    "other ids": (
        "start\n    --> a\na\n    <--\n    --> z\nz",
        "start\n    --> b\nb\n    --> start\n    --> y\ny",
        True,
    ),
    "an id is printed": (
        "start\n    --> a\na\n    ---\n        [qmlStation]",
        "start\n    --> b\nb\n    ---\n        a",
        True,
    ),
    "an include is written out": (
        "start\n    --> a\nmenu\n    +++\n        start\n    --> z\na\nz",
        "start\n    --> a\n    --> z\na\nz",
        True,
    ),
    "only the old one counts": (
        "start\n    --> start\n    --> z\nz",
        "start\n    --> start\n    --> z ? [qmlVisits(start)] < 5\nz",
        False,
    ),
    "a die that decides nothing": ("start\n    % n = {random 1, 6}", "start\n    % n = {random 1, 5}", False),
    "only the old one knows a word": (
        "start\n    ==> a\na",
        "start\n    ==> a\na\n    --- ? [qmlInput] = 'red'\n        Red.",
        False,
    ),
}
RULES = [
    ("always", "[qmlVisits(*)] < 3 or [qmlLastStation] = 'start'"),
    ("never", "[n] mod 3 = 2 or {states ''} = 'key'"),
]


@pytest.mark.parametrize("rule", [("always", "true"), *RULES])
@pytest.mark.parametrize("name", QUESTS)
def test_verify_agrees_with_naive_search(name, rule):
    assert compare(QUESTS[name], rule).startswith("verify complete: True")


@pytest.mark.parametrize("name", PAIRS)
def test_versions_are_told_apart(name):
    new, old, same = PAIRS[name]
    assert compare_versions(new, old, ignore_text=False) == f"same: {same}"
    assert compare_versions(old, new, ignore_text=False) == f"same: {same}"

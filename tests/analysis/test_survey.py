import random

import pytest

from questml.analysis import survey
from questml.analysis.values.shapes import ANYTHING, NUMBER, ShapeIndex, fits
from questml.diagnostics import TurnError
from questml.engine.dice import SeededDice
from questml.engine.turn import Engine
from questml.expressions.values import as_text
from questml.loading import load, loads
from questml.model.steps import Station


def survey_of(text):
    return survey(loads(text, "ql"))


def ids(stations):
    return sorted(str(station.place) for station in stations)


def test_a_survey_is_made_once():
    quest = loads("start\n", "ql")
    assert survey(quest) is survey(quest)


def test_links_say_what_they_are():
    found = survey_of(
        "start\n  --> a\n  ==> b ? [x]\n  ? [x]\n    <--\n  ->> nowhere ? [y]\n  --> a\na\nb\n  +++\n    st*\n"
    )
    links = [*found.start.links, *found.includes_at(found.start)]
    assert [(each.kind, each.how, each.conditional, ids(each.targets), each.missing) for each in links] == [
        ("choice", "written", False, ["a"], ()),
        ("input", "written", True, ["b"], ()),
        ("choice", "back", True, [], ()),
        ("jump", "written", True, [], ("nowhere",)),
        ("choice", "written", True, ["a"], ()),
        ("include", "written", False, ["b"], ()),
    ]


@pytest.mark.parametrize(
    ("steps", "targets", "unknown"),
    [
        ("$ to = room 1\n  $ via = [to]\n  --> [via]", ["room 1"], False),
        ("--> room {random 1, 2}", ["room 1", "room 2"], False),
        ("% n = {random 0, 1} * 2 + 1\n  --> room [n]", ["room 1", "room 3"], False),
        ("--> {if [x], 'room 2', 'room x'}", ["room 2", "room x"], False),
        ("$ foe = orc\n  $ [foe] home = room 3\n  --> [orc home]", ["room 3"], False),
        ("$ to = ROOM X\n  --> {lower [to]}", ["room x"], False),
        ("--> [qmlStation]", ["start"], False),
        ("% n = [n] + 1\n  --> room [n]", ["room 1", "room 2", "room 3"], True),
        ("==> room [qmlInput]", ["room 1", "room 2", "room 3", "room x"], True),
    ],
)
def test_computed_targets(steps, targets, unknown):
    (link,) = survey_of(f"start\n  {steps}\nroom 1\nroom 2\nroom 3\nroom x\n").start.links
    assert (link.how, ids(link.targets), link.unknown) == ("computed", targets, unknown)


def test_a_remembered_station_is_a_return():
    (link,) = survey_of("start\n  $ from = [qmlLastStation]\n  --> [from]\nother\n").start.links
    assert (link.targets, link.returns, link.unknown) == ((), True, False)


def test_values_that_double_or_chain_end_as_unknown():
    doubling = "".join(f"  $ v{n + 1} = [v{n}][v{n}]\n" for n in range(50))
    chain = "".join(f"  $ w{n + 1} = [w{n}]\n" for n in range(2000))
    found = survey_of(f"start\n  $ v0 = ab\n  $ w0 = a\n{doubling}{chain}")
    assert found.values("w3") == {"a", "0"}
    assert found.values("v50") is found.values("w2000") is None


def test_a_computed_target_opens_chapters(write):
    write("two.ql", "gate\n  $ next = three:top\n  --> [next]\n")
    write("three.ql", "top\n  --> broken:start\nspare\n")
    write("broken.ql", "start\n  % x = (\n")
    found = survey(load(write("one.ql", "start\n  $ next = two:gate\n  --> [next]\n")))
    assert ids(found.reachable) == ["start", "three:top", "two:gate"]
    assert list(found.unreadable) == ["broken.ql"]


@pytest.mark.parametrize(
    ("steps", "targets"),
    [
        ("--> part[n]:gate", ["part1:gate", "part2:gate"]),
        ("--> PART[n] : room [n]", ["part1:room 1", "part2:room 1"]),
        ("--> deep\\\\cave[n]:gate", ["deep/cave1:gate"]),
        ("--> deep\\\\cave1:ga[qmlDay]", ["deep/cave1:gate"]),
        ("==> [qmlInput]:gate\n    Type attic, or else", ["attic:gate"]),
        ("$ exit 1 = attic:gate\n  --> [exit [n]]", ["attic:gate", "start"]),
        ("$ exit 1 = attic:gate\n  --> st[qmlDay]", ["start"]),
        ("==> [qmlInput]", ["start"]),
    ],
)
def test_a_target_that_cannot_be_listed_opens_the_chapters_that_fit(write, steps, targets):
    for name in ("partner", "attic", "draft", "deep/cave1"):
        write(f"{name}.ql", "gate\n")
    for name in ("part1", "part2"):
        write(f"{name}.ql", "gate\nroom 1\n")
    write("part3.xml", "<table/>")
    found = survey(load(write("story.ql", f"start\n  % n = [n] + 1\n  {steps}\n")))
    assert ids(found.start.links[0].targets) == targets
    assert set(found.chapters) == {"", *(target.rpartition(":")[0] for target in targets)}
    assert not found.unreadable


def test_a_chapter_that_fits_can_lead_to_more(write):
    write("part1.ql", "start\n  $ way = last:end\n")
    write("last.ql", "end\n")
    found = survey(load(write("story.ql", "start\n  --> part[qmlVisits(*)]:start\n  --> [way]\n")))
    assert ids(found.reachable) == ["last:end", "part1:start", "start"]
    assert {name: at.line for name, at in found.guessed.items()} == {"part1": 2}


def test_an_included_station_is_reachable_but_not_visited():
    found = survey_of("start\nbar\n  +++\n    start\n  ->> more\nmore\n  --> out\nout\nfoot\n  +++\n    more\n")
    assert ids(found.reachable) == ["bar", "more", "out", "start"]
    assert ids(found.visitable) == ["out", "start"]


def test_who_sets_and_reads():
    found = survey_of(
        '<style><class name="c" style="color: [hue]"/></style>\n'
        "start\n  $ item = rope\n  _ has [item]\n  % day = 1\n  % number of coins = 2\n"
        "  --- c\n    {states 'has'} [day verbose] [number of coins] [qmlDay]\n"
    )
    flags = {key: (name.is_set, name.is_read) for key, name in found.names.items()}
    assert flags == {"hue": (False, True)} | dict.fromkeys(("item", "has rope", "day", "number of coins"), (True, True))
    assert [use.written for use in found.names["has rope"].setters] == [False]
    assert found.names["hue"].readers[0].station is None
    assert list(found.built_ins) == ["qmlDay"]


@pytest.mark.parametrize(
    ("call", "read"),
    [
        ("list 'has'", ["has lamp"]),
        ("count 'Has '", ["has lamp"]),
        ("states 'has '", ["has lamp"]),
        ("states 'has'", ["has lamp", "hasty"]),
        ("list ''", ["has lamp", "hasty"]),
    ],
)
def test_list_and_count_read_states_by_whole_words(call, read):
    names = survey_of(f"start\n  _ has lamp\n  _ hasty\n  ---\n    {{{call}}}\n").names
    assert [key for key, name in names.items() if name.is_read] == read


@pytest.mark.parametrize(
    ("steps", "ending"),
    [
        ("---\n    The end.", True),
        ("--> start", None),
        ("--> start ? [key]", False),
        ("--> start ? [key]\n  --> start ? not [key]", None),
        ("--> start ? [key]\n  _ key\n  --> start ? not [key]", False),
        ("% n = [n] + 1\n  --> start ? [n] < 3\n  --> start ? [n] > 2", None),
        ("% n = [n] + 0.5\n  --> start ? [n] <= 2\n  --> start ? [n] >= 3", False),
        ("% d = {random 1, 2}\n  --> start ? [d] = 1\n  --> start ? [d] = 2", None),
        ("--> start ? {random 1, 2} = 1\n  --> start ? {random 1, 2} = 2", False),
        ("--> start ? [a] < [b]\n  --> start ? [b] <= [a]", None),
        ("---\n    Wait.\nmenu\n  +++\n    *\n  --> start", None),
        ("--> start\ndeath\n  +++ ? [dead]\n    @ process = exclusive\n    *", False),
    ],
)
def test_endings(steps, ending):
    found = survey_of(f"start\n  {steps}\n")
    assert found.endings.get(found.start) is ending


def test_the_index_of_shapes_finds_what_trying_each_finds():
    rng = random.Random(1)
    shapes = ["".join(rng.choices(["a", "b", "1", ANYTHING, NUMBER], k=rng.randint(1, 5))) for _ in range(200)]
    index = ShapeIndex(shapes)
    for _ in range(200):
        text = "".join(rng.choices("ab1", k=rng.randint(0, 6)))
        assert set(index.fitting(text)) == {shape for shape in shapes if fits(shape, text)}


def random_quest(rng):
    def name():
        return rng.choice(["a", "b", "c", "a", "b", "v[a]", "v1"])

    def value():
        return rng.choice(
            [f"[{name()}]", f"[{name()}]", "1", "2", "-1", "'r1'", "true", "{random 0, 2}", f"[{name()}] + 1"]
            + ["1 / 2", "[qmlVisits(r1)]", "[qmlStation]", "''"] * (rng.random() < 0.3)
        )

    def check(depth=0):
        if depth < 2 and rng.random() < 0.3:
            return f"{rng.choice(['', 'not '])}({check(depth + 1)} {rng.choice(['and', 'or'])} {check(depth + 1)})"
        return rng.choice([value(), f"{value()} {rng.choice(['=', '<', '>=', '<>', '>'])} {value()}"])

    def target():
        return rng.choice(["r1", "r2", "r3", "r4", "start", f"[{name()}]", f"r[{name()}]", "back", "[qmlStation]"])

    def steps(indent):
        for _ in range(rng.randint(1, 4)):
            guard = rng.choice(["", f" ? {check()}"])
            yield indent + rng.choice(
                [f"--> {target()}{guard}"] * 4
                + [f"->> {target()} ? {check()}", f"_ {name()} = {check()}", f"$ {name()} = {target()}"]
                + [
                    f"% {name()} = {value()}",
                    f"% {name()} = {value()}\n{indent}  @ max = 1",
                    f"==> r1\n{indent}  @ name = c",
                ]
            )
            if len(indent) < 5 and rng.random() < 0.25:
                for head in (f"? {check()}", rng.choice(["...", f"? {check()}"])):
                    yield indent + head
                    yield from steps(indent + "  ")

    lines = []
    for station in ("start", "r1", "r2", "r3", "r4"):
        lines.append(station)
        if rng.random() < 0.15:
            process = rng.choice(["after", "exclusive"])
            lines += [f"  +++ ? {check()}", f"    @ process = {process}", f"    {rng.choice(['*', 'r*', '*2'])}"]
        lines += steps("  ")
    return "\n".join(lines)


def scenes_of(quest, rng):
    engine, dice = Engine(quest, traced=True), SeededDice(1)
    for _ in range(8):
        try:
            yield (scene := engine.start(dice))
            for _ in range(15):
                if scene.choices:
                    typed = rng.choice(["r3", "1.5", "true"])
                    yield (scene := engine.turn(scene.position, rng.choice(scene.choices), typed, dice))
        except TurnError as error:
            if "jumps" in error.message:
                return


def assert_play_keeps_within_the_survey(seed):
    text = random_quest(rng := random.Random(seed))
    found = survey_of(text)
    for scene in scenes_of(found.quest, rng):
        station = found.at(scene.position.place)
        assert station in found.visitable, text
        assert station in found.endings if scene.ended else not found.endings.get(station), text
        for node, ran in scene.trace:
            if isinstance(node, Station):
                assert found.station(node) in found.reachable, text
            elif check := getattr(node, "check", None):
                assert ran in found.conditions.results(check, None), text
        for name in ("a", "b", "c", "v1"):
            if (value := scene.position.get(name)) is not None and (values := found.values(name)) is not None:
                assert as_text(value) in values, text


def test_play_never_does_what_the_survey_rules_out():
    for seed in range(60):
        assert_play_keeps_within_the_survey(seed)

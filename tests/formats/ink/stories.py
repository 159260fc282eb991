"""Seeded ink stories that mix all that the reader takes. As a program, it compares COUNT from seed FIRST on."""

import random
import re
import sys
from collections import Counter

import questml
from tests.formats.ink.comparing import as_ql, difference, played_by_inkjs

SCENES = Counter()  # By the error of inkjs, if any.
DECLARATIONS = """\
VAR n = 0
VAR N = 3
VAR flag = false
VAR word = "ab"
VAR mixed = false
VAR way = -> k2
CONST TWO = 2
LIST colours = red, (green), blue
LIST sizes = small = 10, large
VAR bag = ()
"""
FUNCTIONS = """\
== function bump(ref x, by)
~ x += by
== function swap(ref a, ref b)
~ temp old = a
~ a = b
~ b = old
== function twice(x)
~ return x * 2
== function next()
~ n++
~ return n
== function total(x)
{x <= 0 || x > 4:
  ~ return 0
}
~ temp own = x
~ return total(x - 1) + own
== function name()
{flag:Ann|Bo}
== function maybe(x)
{x > 1: big}
== function count(x)
{
- x > 3: many
- x > 0: {count(x - 1)} <>+
}
== function speech(x)
{x > 9:
  Never.
}
{x > 0:
  First{maybe(x)}
}
~ N++
{x > 1:
  Second {&a|b}
  ~ return x
}
{x == 0: third}
== function parts(x)
{x > 2:
  twenty
  <>-<>
}
{x:
- 3: three
- else: more
}
== function pop(ref list)
~ temp least = LIST_MIN(list)
~ list -= least
~ return least
"""


def grouped(expression):
    """To ink, a name between brackets is a list."""
    return f"({expression})" if " " in expression else expression


class StoryMaker:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.features = {each for each in ["lists", "glue", "tags", "threads", "counts", "calls"] if self.chance(0.6)}
        self.words = self.labels = 0
        self.places = ["k0", "k1", "k1.s", "k2", "tunnel", "side"]
        self.flow, self.temps = "", []

    def chance(self, odds):
        return self.random.random() < odds

    def pick(self, *ways, **featured):
        """Each way is a string or a function that makes one."""
        ways += tuple(way for feature, more in featured.items() if feature in self.features for way in more)
        way = self.random.choice(ways)
        return way if isinstance(way, str) else way()

    def word(self):
        self.words += 1
        return f"w{self.words}" + self.pick("", "", "", "", ".", "'s", " *a*", " \\[", " \\|", " \\{", " <b>", " ? x")

    def number(self, depth=2):
        simple = ["n", "N", "TWO", "1", "0", "3", "-2", *self.temps]
        if not depth:
            return self.pick(*simple)
        inner = lambda: self.number(depth - 1)  # noqa: E731
        place = lambda: self.random.choice(self.places)  # noqa: E731
        return self.pick(
            *simple,
            lambda: f"{inner()} {self.pick('+', '-', '*')} {inner()}",
            lambda: f"{grouped(inner())} {self.pick('/', '%', 'mod')} {self.pick('2', '3', '-2')}",
            lambda: f"{self.pick('MIN', 'MAX')}({inner()}, {inner()})",
            calls=["next()", lambda: f"twice({inner()})", lambda: f"total({inner()})"],
            counts=[place, place, place, lambda: f"TURNS_SINCE(-> {place()})", "TURNS()", "CHOICE_COUNT()"],
            lists=[lambda: f"{self.pick('LIST_COUNT', 'LIST_VALUE')}({self.list()})"],
        )

    def list(self, depth=2):
        simple = ["bag", "bag", "colours", "colours", "sizes", "red", "(red, blue)", "large", "()", "colours()"]
        inner = lambda: self.list(depth - 1)  # noqa: E731
        if not depth:
            return self.pick(*simple)
        return self.pick(
            *simple,
            lambda: f"({inner()} {self.pick('+', '-', '^')} {inner()})",
            lambda: f"({inner()} {self.pick('+', '-')} {self.pick('1', 'n')})",
            lambda: f"LIST_{self.pick('MIN', 'MAX', 'ALL', 'INVERT')}({inner()})",
            lambda: f"LIST_RANGE({inner()}, {self.pick('n', '2', 'red')}, {self.pick('N', 'small')})",
            "colours(n)",
            "pop(bag)",
        )

    def check(self, depth=1):
        return self.pick(
            "flag",
            "not flag",
            "mixed",
            'word == "ab"',
            'word ? "B"',
            "way == -> k2",
            lambda: self.number(1),
            lambda: f"{self.number(1)} {self.pick('==', '!=', '<', '>=')} {self.number(1)}",
            lambda: (
                f"{grouped(self.check(0))} {self.pick('and', 'or', '&&')} {grouped(self.check(0))}" if depth else "true"
            ),
            counts=[lambda: f"{self.pick('', 'not ')}{self.random.choice(self.places)}"],
            lists=[
                "bag",
                lambda: f"{self.list()} {self.pick(*['?', '!?', '==', '!=', '<', '>', '<=', '>='])} {self.list()}",
            ],
        )

    def piece(self, depth, in_label):
        inner = lambda: self.pick("", *[lambda: self.text(depth - 1, in_label)] * 3)  # noqa: E731
        if not depth or self.chance(0.5):
            return self.word()
        return self.pick(
            lambda: f"{{{self.number()}}}",
            lambda: f"{{{self.pick('flag', 'word', 'mixed', 'n > 1')}}}",
            lambda: f"{{{self.check()}:{self.pick('', ' ')}{self.text(depth - 1, in_label)}}}",
            lambda: f"{{{self.check()}:{self.pick(' ', inner) or ' '}|{inner()}}}",
            lambda: f"{{{self.pick('', '&', '!')}so {self.word()}|{inner()}|{inner()}}}",
            calls=["{name()}", "{maybe(n)}", "{count(N)}", "{parts(N)}", "{name()}" if in_label else "{speech(n)}"],
            lists=[lambda: f"{{{self.list()}}}"],
            glue=[self.word if in_label else "<>"],
        )

    def text(self, depth=2, in_label=False):
        pieces = [self.piece(depth, in_label) for _ in range(self.random.randint(1, 3))]
        return "".join(each + self.pick(" ", " ", "") for each in pieces[:-1]) + pieces[-1]

    def logic(self):
        return "~ " + self.pick(
            lambda: f"{self.pick('n', 'N', *self.temps)} = {grouped(self.number())} % 7",
            "n++",
            "flag = not flag",
            lambda: f"mixed = {self.pick('true', 'n', 'false')}",
            lambda: "word = " + self.pick('"AB"', '""', '"0"', '"a" + n', '"{name()} {n}"', '"{count(n)}"'),
            lambda: f"way = -> {self.pick('k1.s', 'k2')}",
            calls=[lambda: f"bump({self.pick('n', *self.temps)}, 1)", "swap(n, N)", "speech(N)", "next()"],
            lists=[lambda: f"{self.pick('bag', 'colours')} {self.pick('=', '+=', '-=')} {self.list()}", "colours++"],
        )

    def divert(self, may_go_back):
        order = ["", "k0", "k1", "k1.s", "k2"]
        if self.flow not in order:
            return self.pick("->->", "->->", "->-> k2") if self.flow == "tunnel" else self.pick("-> DONE", "-> k2")
        later = order[order.index(self.flow) + 1 :]
        earlier = [each for each in self.places if each.startswith("k")] + ["way"] if may_go_back else []
        return "-> " + self.pick(*later, *later, *earlier, "END", "DONE")

    def line(self, depth, may_go_back):
        lines = lambda: "\n".join(self.line(depth - 1, may_go_back) for _ in range(self.random.randint(1, 2)))  # noqa: E731
        is_main = self.flow[:1] in ("", "k")
        blocks = [
            lambda: f"{{{self.check()}:\n{lines()}\n}}",
            lambda: f"{{{self.check()}:\n{lines()}\n- else:\n{lines()}\n}}",
            lambda: f"{{\n- {self.check()}:\n{lines()}\n- {self.check()}: {self.text()}\n}}",
            lambda: f"{{{self.number()}:\n- 0: {self.text()}\n- {self.number(1)}:\n{lines()}\n- else: no\n}}",
            lambda: f"{{{self.pick('stopping', 'cycle', 'once')}:\n- {self.word()}\n- {self.word()}\n{lines()}\n}}",
        ]
        return self.pick(
            *[self.text] * 5,
            *[self.logic] * 3,
            *(blocks if depth else []),
            lambda: f"{self.pick('', self.text)}{{{self.check()}: {self.divert(may_go_back)}}}",
            lambda: f"-> tunnel({self.number(1)}) ->" if is_main else self.text(),
            glue=[lambda: f"<>{self.pick('', ' ')}{self.text()}", lambda: f"{self.text()} <>"],
            tags=[lambda: f"{self.word()} #tag {{n}}", "# alone"],
            threads=[
                lambda: f"<- side({self.number(1)})" if self.flow != "side" else self.text(),
                lambda: f"<- side({self.number(1)})" if self.flow != "side" else self.text(),
                lambda: self.pick("<- quiet", "<- down(2)"),
                lambda: f"{{{self.check()}:\n+ {self.word()} {self.divert(True)}\n}}",
            ],
        )

    def lines(self, may_go_back):
        return [self.line(1, may_go_back) for _ in range(self.random.randint(0, 2))]

    def label(self):
        if not self.flow or self.chance(0.6):
            return ""
        self.labels += 1
        self.places.append(f"{self.flow}.l{self.labels}")
        return f"(l{self.labels}) "

    def choice(self, level):
        head = self.pick("*", "*", "+") * level + " " + self.label()
        head += f"{{{self.check()}}} " if self.chance(0.3) else ""
        is_fallback = self.chance(0.15)
        words = lambda: f"{self.word()} {self.pick('', lambda: self.text(1, in_label=True))}"  # noqa: E731
        head += "->" if is_fallback else self.pick(words, lambda: f"[{words()}]", lambda: f"{words()}[.] {self.text()}")
        if not is_fallback and self.chance(0.2):
            return [f"{head} {self.divert(True)}"]
        found = [head, *self.lines(not is_fallback)]
        if level < 3 and self.chance(0.25):
            return found + self.weave(level + self.random.choice([1, 1, 2]))
        return found + ([self.divert(not is_fallback)] if self.chance(0.3) else [])

    def weave(self, level):
        found = []
        for _ in range(self.random.randint(1, 2)):
            for _ in range(self.random.randint(0, 3)):
                found += self.choice(level)
            if self.chance(0.7):
                found += ["- " * level + self.label() + self.pick("", self.word), *self.lines(False)]
                found += self.weave(level + 1) if level < 3 and self.chance(0.1) else []
        return found

    def knot(self, heading, flow, temps=()):
        self.flow, self.temps = flow, [*temps]
        found = [heading, *([f"~ temp t = {self.number(1)}"] if self.chance(0.5) else [])]
        self.temps += ["t"] * (len(found) > 1)
        found += self.lines(False) + (self.weave(2) if self.chance(0.1) else []) + self.weave(1)
        return found + ([f"{self.pick('', self.text)} {self.divert(False)}"] if self.chance(0.9) else [])

    def story(self):
        found = [DECLARATIONS, *self.lines(False), "-> k0"]
        for heading in ("== k0", "== k1", "= s", "== k2"):
            found += self.knot(heading, "k1.s" if heading == "= s" else heading[3:])
        found += self.knot("== tunnel(p)", "tunnel", ["p"]) + self.knot("== side(p)", "side", ["p"])
        found += ["== quiet", "~ N++", self.pick("", "Hush."), "-> DONE"]
        found += ["== down(p)", "{p > 0:", "<- down(p - 1)", "}", "+ [Down {p}] Chose {p}.", "-> k2"]
        return "\n".join([*found, FUNCTIONS])


def outcomes(seeds):
    """For each seed: the story, and `same`, why it was not compared, or the first difference."""
    sources = [StoryMaker(seed).story() for seed in seeds]
    for source, theirs in zip(sources, played_by_inkjs(sources), strict=True):
        if "errors" in theirs:
            yield source, "not ink", theirs["errors"][0]
            continue
        try:
            quest = questml.loads(source, "ink")
        except questml.ReadError as error:
            yield source, "refused", error.message
            continue
        converted = questml.loads(as_ql(source), "ql")
        found = difference(quest, theirs["games"]) or difference(converted, theirs["games"])
        SCENES.update(re.sub(r".*\d: ", "", "".join(each["errors"][:1])) for game in theirs["games"] for each in game)
        has_warned = any(each.severity == "warning" for each in quest.main.warnings)
        yield source, "same" if not found else "warned" if has_warned else "different", found


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    tally = Counter()
    for seed, (_, outcome, detail) in enumerate(outcomes(range(first, first + count)), first):
        tally[outcome] += 1
        if outcome not in ("same", "warned"):
            print(seed, outcome, detail)
    print(dict(tally), dict(SCENES))

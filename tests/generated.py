"""Hypothesis strategies of whole quests, with hostile names and text.

`quests()` gives QML text that loads, uses every feature but chapters, and seldom fails a turn. `plain_quests()` gives
what a plot file or a gamebook can hold. `long_quests()` adds menus, marks, calls, variations, declarations and screens.
`transcript` plays a quest, to compare it with another.
"""

from xml.sax.saxutils import escape, quoteattr

from hypothesis import strategies as st

from questml import Game, TurnError
from questml.expressions import escape_template
from questml.expressions.functions import FUNCTIONS

# What some format, terminal or page would obey if it were careless.
HOSTILE = [
    *("*", "**", "***", "|", "||", "\\", "\\*", "\\\\", "//", "-//", "@", "@ a = b", "?", " ? ", "_ ", "% ", "$ "),
    *("---", "-->", "...", "+++", "<--", "=", '"', "'", "“", "’", ",", "(", ")", "[", "]", "{", "}", "<", ">", "&"),
    *("<poem>", "</script>", "<!--", "]]>", "&amp;", "<random 1, 2>", "{upper 'a'}", "[n]", "1.", "A(2).", "#"),
    *("Größe", "森", "🙂", "שלום", "e\u0301", "İ", "\xa0", "\u3000", "\u2028"),
]
WORDS = ["the", "old", "door", "is", "shut.", "Hello", "a", "word " * 20]
SPACES = [" ", " ", " ", "  ", "\n", "\n\n    ", "\t"]
IDS = ["hall", "Great Hall", "who is it?", "who ? me", "// slashes", "-// note", "森", '"Q", A', "a*b", "C:\\dir\\*"]
IDS += ["--> on", "<poem>", "@ at", "( x )", "[sic]", "{if}", "1", "a & b", "it's", "</script>", "? x", "x ?"]
NUMBERS = ["n", "gold coins", "金", "a > b", "king's purse", "c+"]
STATES = ["has rope", "run!", "has *star*", "not sure", "a = b", "größe", "a || b"]
STRINGS = ["s", "who ? me", "// path", "back\\slash"]
FILES = ["media/a.png", "media/a b.GIF", "top.png", "media/tune.mid", "https://example.org/a.png", "a ? b.html", "none"]
CLASSES = ["loud", "loud faint", "why?", "?", "[s]"]
RELATIONS = ["<", " > ", " = ", "<>", " != ", " <= ", "=>", " lower ", " Greater = ", " below equal ", "=="]
DICE = ["{random 1, 6}", "<random 1, 3>", "{RANDOM 2, 0}"]
PLACEHOLDERS = [*DICE, "[n format 00]", "[n verbose]", "[number n]", "[price of [s]]", "[qmlStation]", "[qmlTitle]"]
PLACEHOLDERS += ["[qmlLastStation]", "[qmlInput]", "{states 'has'}", "{upper [s]}", "{repeatString '*|', 2}"]
PLACEHOLDERS += [row.example for row in FUNCTIONS.values()]
PLACEHOLDERS += [f"[{name}]" for name in NUMBERS + STATES + STRINGS]
COMMENTS = ["<!-- note -->", "<!--x-->", "<!-- -\\-> shop\n   later -->", "<!---->"]
ABOUTS = ["", '<cover source="media/a.png"/>', "<date>1 May</date><email>a@example.org</email>", "<!-- about -->"]
STYLES = [
    "",
    '<style><class name="loud" style="font-weight: bold"/></style>',
    '<style><!-- look --><background color="#eee"/><font size="default" links="normal"/><content width="40em"/>'
    '<class name="faint" inherits="loud" style="opacity: 0.[n]"/><class name="loud" style="color: red"/></style>',
]


def element(tag, content="", **attributes):
    written = "".join(f" {name.rstrip('_')}={quoteattr(each)}" for name, each in attributes.items() if each is not None)
    return f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>"


class _Author:
    """Takes each decision from the next of some bytes, which is many times faster than a Hypothesis draw for each.

    Zero, and so also the end of the bytes, picks the simplest option. That is what lets a quest shrink.
    """

    def __init__(self, decisions):
        self.decisions = iter(decisions)
        self.ids = ["start"]
        self.in_start = True

    def pick(self, options):
        return options[next(self.decisions, 0) % len(options)]

    def either(self, *makers):
        return self.pick(makers)()

    def maybe(self, maker):
        return maker() if self.pick([False, False, False, True]) else None

    def some(self, maker, most, fewest=0):
        return "".join(maker() for _ in range(self.pick(range(fewest, most + 1))))

    def prose(self, most=5, hostile=HOSTILE):
        return self.some(lambda: self.pick(self.pick([WORDS, SPACES, hostile])), most)

    def template(self):
        return escape_template(self.prose()) + (self.maybe(lambda: f" {self.pick(PLACEHOLDERS)}") or "")

    def number(self):
        def value():
            return self.pick(
                ["0", "1", "1.5", "+0.1", "[qmlVisits(*)]", "{visits(start)}", *DICE, *map("[{}]".format, NUMBERS)]
            )

        return self.either(
            value,
            value,
            lambda: value() + self.pick([" + ", "-", " * "]) + self.number(),
            lambda: f"({self.number()}) " + self.pick(["/ 4", "\\ 2", "mod 3", "^ 1"]),
            lambda: f"{{if {self.check()}, {value()}, -{value()}}}",
        )

    def check(self):
        def text():
            return self.pick(["'a<b!'", '"not lower"', "'[n] ? x'", "“a”", "{lower 'A'} & 1", "[s]", "[qmlInput]"])

        return self.either(
            lambda: "true",
            lambda: f"[{self.pick(STATES)}]",
            lambda: self.number() + self.pick(RELATIONS) + self.number(),
            lambda: f"{text()} = {text()}",
            lambda: f"{{{self.pick(['contains', 'containsWord'])} {text()}, {text()}}}",
            lambda: self.pick(["not ", "!", "NOT "]) + self.check(),
            lambda: f"({self.check()}) {self.pick(['and', 'or', 'xor', '&&', '||'])} [{self.pick(STATES)}]",
        )

    def flag(self):
        return self.pick([None, None, "true", "false"])

    def classes(self):
        return self.maybe(lambda: self.pick(CLASSES))

    def shown(self):
        return {"check": self.maybe(self.check), "class_": self.classes()}

    def target(self):
        return self.pick([*map(escape_template, self.ids * 3), "[qmlStation]"])

    def setter(self):
        bounds = {"min": self.pick([None, "0", "-9"]), "max": self.pick([None, "9", "[n] * 0 + 20"])}
        return self.either(
            lambda: element("state", name=self.pick([*STATES, "[s] seen"]), value=self.maybe(self.check)),
            lambda: element("number", name=self.pick([*NUMBERS, "price of [s]"]), value=self.number(), **bounds),
            lambda: element("string", name=self.pick(STRINGS), value=self.template()),
        )

    def note(self):
        return self.either(lambda: self.pick(COMMENTS), lambda: element("comment", escape(self.prose())))

    def image(self):
        return element(
            "image", source=self.pick(FILES), text=self.maybe(self.template), default=self.flag(), **self.shown()
        )

    def line_break(self):
        return element("break", type=self.pick([None, "normal", "strong"]))

    def inline(self, depth=2, in_label=False):
        def inner():
            return self.inline(depth - 1, in_label) if depth else "a"

        def rare():
            return self.either(
                lambda: element(self.pick(["display", "poem", "strong"]), inner(), class_=self.classes()),
                lambda: element("link", inner(), to="https://example.org/?a=1&b=2", target=self.pick([None, "self"])),
                self.image,
                self.note,
                self.line_break if in_label else self.choice,
            )

        def words():
            return escape(self.template())

        def style():
            return element(self.pick(["emphasis", "strong"]), inner())

        return self.some(lambda: self.either(words, words, words, style, self.line_break, rare), 3)

    def choice(self):
        return element(
            "choice",
            self.inline(1, in_label=True) + self.some(self.setter, 2),
            station=self.maybe(lambda: None if self.in_start else "back") or self.target(),
            area=self.maybe(lambda: "0,0,9,0,9,9"),
            letter=self.maybe(lambda: "C"),
            **self.shown(),
        )

    def table(self):
        def cell():
            return element(self.pick(["th", "td"]), self.inline(1), colspan=self.maybe(lambda: "2"))

        caption = self.maybe(lambda: element("caption", self.inline(0))) or ""
        rows = self.some(lambda: element("tr", self.some(cell, 2), class_=self.classes()), 2)
        return element("table", caption + rows, class_=self.classes())

    def chain(self, depth):
        branches = self.some(lambda: element("if", self.steps(depth, 2), check=self.check()), 2, 1)
        return branches + self.some(self.note, 1) + self.some(lambda: element("else", self.steps(depth, 2)), 1)

    def rare_step(self):
        return self.either(
            lambda: element("input", self.inline(1, True), station=self.target(), name=self.pick([None, *STRINGS])),
            # A jump counts as a visit, so a loop of these seldom goes on for ever.
            lambda: element("choose", station=self.target(), check="[qmlVisits(*)] mod 3 = 1"),
            lambda: element("music", source=self.pick(FILES), loop=self.flag(), default=self.flag()),
            lambda: element("embed", source=self.pick(FILES), **self.shown()),
            self.image,
            self.table,
            self.note,
        )

    def steps(self, depth, most):
        makers = [lambda: element("text", self.inline(), **self.shown()), self.choice, self.setter, self.rare_step]
        makers += [lambda: self.chain(depth - 1)] * (depth > 0)
        return self.some(lambda: self.either(*makers), most)

    def include(self):
        def pattern():
            return element("in", station=self.pick(["*", "h*", "*t", *self.ids]), check=self.maybe(self.check))

        process = self.pick([None, "before", "after", "exclusive"])
        return element("include", self.some(pattern, 2, 1), check=self.maybe(self.check), process=process)

    def about(self):
        intro = self.maybe(lambda: element("intro", escape(self.prose()) + self.some(self.line_break, 1) + "a")) or ""
        names = element("title", escape(self.prose())) + element("author", escape(self.prose()))
        return element("about", names + intro + self.pick(ABOUTS))

    def choose_ids(self, ids):
        self.ids = list(dict.fromkeys(["start", *(self.pick(ids) for _ in range(self.pick(range(4))))]))

    def quest(self):
        self.choose_ids(IDS)
        stations = []
        for name, following in zip(list(self.ids), [*self.ids[1:], None], strict=True):
            self.in_start = name == "start"
            onward = element("choice", "On", station=escape_template(following)) if following else ""
            content = (self.maybe(self.include) or "") + self.steps(2, 5) + onward
            stations.append(element("station", content, id=name, states=self.maybe(lambda: "reset")))
        content = self.about() + self.pick(STYLES) + self.pick(["\n", *COMMENTS]).join(stations)
        return element("quest", content, language=self.pick([None, "german"]), debug=self.flag())

    def plain_quest(self):
        def words():
            return escape(escape_template(self.prose(12, [each for each in HOSTILE if each.strip()])))

        def station(name):
            text = f"Here {words()}" + self.some(lambda: f'<break type="strong"/>Then {words()}', 2)
            choices = [element("choice", words(), station=self.pick(self.ids)) for _ in range(self.pick([0, 2, 3]))]
            return element("station", element("text", text) + "".join(choices), id=name)

        self.choose_ids(["hall", "Great Hall", "森", "7", "who?"])
        return element("quest", "<about/>" + "".join(map(station, self.ids)))


class _LongAuthor(_Author):
    """Also writes all that is there for long games. Calls lead to `errand`, and shared menus to `pack`."""

    def __init__(self, decisions):
        super().__init__(decisions)
        self.marks = []
        self.in_errand = False

    def words(self):
        return escape(self.template())

    def variation(self, depth, in_label):
        def part():
            return self.either(
                lambda: self.pick(WORDS[:7]),
                lambda: "",
                lambda: f"it's {self.pick(PLACEHOLDERS).replace('<', '&lt;')} ",
                lambda: element("emphasis", "so") + self.some(self.line_break, 1),
                lambda: self.variation(depth - 1, in_label) if depth else "a",
            )

        if self.pick([False, False, True]):
            return f"{{if {escape(self.check())}: {part()}" + self.some(lambda: "|" + part(), 1) + "}"
        return (
            f"{{{self.pick(['first', 'cycle', 'any', 'shuffle'])} {part()}"
            + self.some(lambda: "|" + part(), 2, 1)
            + "}"
        )

    def inline(self, depth=2, in_label=False):
        plain = super().inline(depth, in_label)
        return plain + (self.maybe(lambda: f" {self.variation(1, in_label)}") or "")

    def prose_step(self):
        def glue():
            return self.pick(["", "", "", "<glue/>", " <glue/> ", "\n<glue/>\n"])

        start = self.pick(["", "", "", "+ ", "* ", "= ", "-> ", "&lt;>", "→ ", "— ", "(a.png)", "…", "_a"])
        return element("text", glue() + start + self.inline() + glue() + self.pick(["", "end", " {= [n] + 1}"]))

    def offered(self):
        return {
            "once": self.flag(),
            "needs": self.maybe(self.check),
            "hint": self.maybe(lambda: self.pick(["Not yet.", "You have [n].", "{cycle No|Nay}."])),
            "was": self.maybe(lambda: "Old | Older"),
        }

    def new_mark(self):
        self.marks.append(f"{self.pick(['topics', 'why ? so', '森'])} {len(self.marks)}")
        return self.marks[-1]

    def option(self, depth):
        label = self.either(lambda: self.pick(WORDS), self.words, lambda: self.inline(1, in_label=True), lambda: "")
        content = (label and element("label", label)) + self.steps(depth, 2)
        return element("option", content, id=self.maybe(self.new_mark), **self.shown(), **self.offered())

    def departure(self):
        # Time passes with each visit, so a loop of these seldom goes on for ever.
        seldom = "[qmlVisits(*)] mod 3 = 1"
        return self.either(
            lambda: element("mark", id=self.maybe(self.new_mark)),
            lambda: (
                element("return", check=self.maybe(self.check), station=self.maybe(self.target))
                if self.in_errand
                else element("call", self.some(self.setter, 2), station="errand", check=self.maybe(self.check))
            ),
            lambda: element("goto", station=self.target(), check=seldom),
            lambda: (
                element("goto", station=self.marks[-1], check=f"[visits({self.marks[-1]})] < 2") if self.marks else ""
            ),
            lambda: element("end", title=self.maybe(self.template), check=self.check()),
            lambda: element("offer", station="pack", check=self.maybe(self.check)),
        )

    def steps(self, depth, most):
        makers = [
            self.prose_step,
            lambda: _Author.steps(self, depth, 1),
            lambda: element("paragraph") + self.some(self.prose_step, 1),
            lambda: element("number", name=self.pick(NUMBERS), value="1", operation=self.pick(["add", "subtract"])),
            lambda: element("choice", self.words(), station=self.target(), **self.offered()),
            self.departure,
        ]
        makers += [lambda: self.some(lambda: self.option(depth - 1), 2, 1), lambda: self.chain(depth - 1)] * (depth > 0)
        return self.some(lambda: self.either(*makers), most)

    def quest(self):
        def station(name, before="", after="", **attributes):
            self.marks, self.in_start, self.in_errand = [], name == "start", name == "errand"
            return element("station", before + self.steps(2, 5) + after, id=name, **attributes)

        self.choose_ids(IDS)
        stations = [station("errand", after=element("return"))]
        for name, following in zip(list(self.ids), [*self.ids[1:], None], strict=True):
            onward = element("choice", "On", station=escape_template(following)) if following else ""
            stations.append(
                station(name, after=onward, states=self.maybe(lambda: "reset"), was=self.maybe(lambda: "inn"))
            )
        eat = element("option", element("label", "Eat") + self.setter(), **self.offered())
        stations.append(element("station", self.some(self.prose_step, 1) + eat, id="pack"))
        stations.append(element("station", self.prose_step(), id="stats", screen=self.maybe(lambda: "Stats")))
        include = element(
            "include", element("in", station="*"), check=self.check(), scope="quest", except_="start | h*"
        )
        late = include + self.prose_step() + self.some(lambda: element("end", title="Late"), 1)
        stations.append(self.maybe(lambda: element("station", late, id="deadline")) or "")
        declared = element("number", name="n", value="2", max="9", was="m | k") + self.some(self.note, 1)
        declared += element("state", name="has rope", value="false", label="a rope", achievement="Find it.")
        return element("quest", self.about() + self.pick(["", element("declarations", declared)]) + "".join(stations))


_authors = st.binary(min_size=1000, max_size=1000).map(_Author)


def quests():
    """The text of a QML file."""
    return _authors.map(_Author.quest)


def long_quests():
    """The text of a QML file that also uses what is there for long games."""
    return st.binary(min_size=1500, max_size=1500).map(_LongAuthor).map(_LongAuthor.quest)


def plain_quests():
    """The text of a QML file with only plain text and plain choices."""
    return _authors.map(_Author.plain_quest)


# Indices into whatever choices are on offer.
moves = st.lists(st.integers(0, 5), max_size=8)


def transcript(quest, moves, seed=1):
    """The text and labels of each scene on the way. A turn that fails ends it with its message."""
    scenes = []
    try:
        game = Game(quest, seed=seed)
        for move in [*moves, None]:
            choices = game.scene.choices
            scenes.append((game.scene.text, [choice.label for choice in choices]))
            if move is None or not choices:
                break
            index = move % len(choices)
            if choices[index].input_key is None:
                game.choose(index + 1)
            else:
                game.answer(index + 1, HOSTILE[move * 7])
    except TurnError as error:
        scenes.append(error.message)
    return scenes

"""Hypothesis strategies of whole quests, with hostile names and text.

`quests()` gives QML text that loads, uses every feature but chapters, and seldom fails a turn. `plain_quests()` gives
what a plot file or a gamebook can hold. `transcript` plays a quest, to compare it with another.
"""

from xml.sax.saxutils import escape, quoteattr

from hypothesis import strategies as st

from questml import Game, TurnError
from questml.expressions import escape_template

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

pick = st.sampled_from


def element(tag, content="", **attributes):
    written = "".join(f" {name.rstrip('_')}={quoteattr(each)}" for name, each in attributes.items() if each is not None)
    return f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>"


def _element(tag, content=None, **attributes):
    return st.builds(element, st.just(tag), st.just("") if content is None else content, **attributes)


def _joined(pieces, most, fewest=0):
    return st.lists(pieces, min_size=fewest, max_size=most).map("".join)


def _sometimes(strategy):
    return st.integers(0, 2).flatmap(lambda roll: strategy if roll == 2 else st.none())


def _format(pattern, *strategies):
    return st.tuples(*strategies).map(lambda parts: pattern.format(*parts))


prose = _joined(pick(WORDS) | pick(SPACES) | pick(HOSTILE), 6)

_dice = pick(["{random 1, 6}", "<random 1, 3>", "{RANDOM 2, 0}"])
_values = _format("[{}]", pick(NUMBERS)) | pick(["0", "1", "2", "1.5", "[qmlVisits(*)]", "{visits(start)}"]) | _dice
numbers = st.recursive(
    _values,
    lambda inner: (
        _format("{}{}{}", inner, pick([" + ", "-", " * "]), inner)
        | _format("({}) {}", inner, pick(["/ 4", "\\ 2", "mod 3", "^ 2 mod 7"]))
        | _format("{{if [has rope], {}, -{}}}", inner, inner)
    ),
    max_leaves=3,
)
_relations = pick(["<", " > ", " = ", "<>", " != ", " <= ", "=>", " lower ", " Greater = ", " below equal ", "=="])
_texts = _format("[{}]", pick(STRINGS)) | pick(["'a<b!'", '"not lower"', "'[n] ? x'", "“a”", "{lower 'A'} & 1"])
checks = st.recursive(
    _format("[{}]", pick(STATES))
    | pick(["true", "false"])
    | _format("{}{}{}", numbers, _relations, numbers)
    | _format("{} = {}", _texts, _texts)
    | _format("{{{} {}, {}}}", pick(["contains", "containsWord"]), _texts, _texts),
    lambda inner: (
        _format("{}{}", pick(["not ", "!", "NOT "]), inner)
        | _format("({}) {} {}", inner, pick(["and", "or", "xor", "&&", "||"]), inner)
    ),
    max_leaves=3,
)
_placeholders = (
    _format("[{}]", pick(NUMBERS + STATES + STRINGS))
    | _dice
    | pick(["[n format 00]", "[n verbose]", "[number n]", "[price of [s]]", "[qmlStation]", "[qmlLastStation]"])
    | pick(["[qmlTitle]", "[qmlInput]", "{states 'has'}", "{upper [s]}", "{repeatString '*|', 2}", "{verbose 2}"])
)
templates = _format("{}{}", prose.map(escape_template), st.just("") | _format(" {}", _placeholders))

_maybe_check = _sometimes(checks)
_maybe_class = _sometimes(pick(CLASSES))
_flag = _sometimes(pick(["true", "false"]))
_comments = pick(["<!-- note -->", "<!--x-->", "<!-- -\\-> shop\n   later -->", "<!---->"])
_notes = _comments | _element("comment", prose.map(escape))
_bounds = {"min": pick([None, "0", "-9"]), "max": pick(["9", "[n] * 0 + 20"])}
setters = (
    _element("state", name=pick([*STATES, "[s] seen"]), value=_sometimes(checks))
    | _element("number", name=pick(NUMBERS), value=numbers, **_bounds)
    | _element("number", name=pick([*NUMBERS, "price of [s]"]), value=_values)
    | _element("string", name=pick(STRINGS), value=templates)
)
_images = _element(
    "image", source=pick(FILES), text=_sometimes(templates), default=_flag, check=_maybe_check, class_=_maybe_class
)
_breaks = _element("break", type=pick([None, "normal", "strong"]))


def _inline(*others):
    """Text with styles, breaks, images and the other elements given."""
    words = templates.map(escape)

    def styled(inner):
        content = _joined(inner, 3)
        return (
            pick(["emphasis", "strong"]).flatmap(lambda tag: _element(tag, content))
            | pick(["emphasis", "display", "poem"]).flatmap(lambda tag: _element(tag, content, class_=_maybe_class))
            | _element("link", content, to=st.just("https://example.org/?a=1&b=2"), target=pick([None, "self"]))
        )

    rare = st.one_of(_images, _comments, *others)
    leaves = st.integers(0, 5).flatmap(lambda roll: words if roll < 4 else _breaks if roll == 4 else rare)
    return _joined(st.recursive(leaves, styled, max_leaves=4), 3)


_labels = _inline()


def _steps(ids):
    targets = pick([*map(escape_template, ids), "[qmlStation]"])
    links = {"check": _maybe_check, "class_": _maybe_class}
    choices = _element(
        "choice",
        _format("{}{}", _labels, _joined(setters, 2)),
        station=targets | targets.map(lambda target: "back" if target == "[qmlStation]" else target),
        area=pick([None, None, None, "0,0,9,0,9,9"]),
        letter=pick([None, None, None, "C"]),
        **links,
    )
    content = _inline(choices)
    cells = pick(["th", "td"]).flatmap(lambda tag: _element(tag, content, colspan=pick([None, "2"])))
    rows = _joined(_element("tr", _joined(cells, 2), class_=_maybe_class), 2)
    rarer = st.one_of(
        _element("input", _labels, station=targets, name=pick([None, *STRINGS]), **links),
        # Any loop of these jumps ends, because each counts as a visit.
        _element("choose", station=targets, check=st.just("[qmlVisits(*)] mod 3 = 1")),
        _images,
        _element("music", source=pick(FILES), loop=_flag, default=_flag, check=_maybe_check),
        _element("embed", source=pick(FILES), **links),
        _element("table", _format("{}{}", st.just("") | _element("caption", _labels), rows), class_=_maybe_class),
        _notes,
    )
    kinds = [_element("text", content, **links), choices, setters, rarer]

    def chain(inner):
        branch = _element("if", _joined(inner, 2), check=checks)
        otherwise = st.just("") | _element("else", _joined(inner, 2))
        return _format("{}{}{}", _joined(branch, 2, 1), st.just("") | _notes, otherwise)

    return _joined(st.recursive(pick(kinds).flatmap(lambda kind: kind), chain, max_leaves=3), 4)


_about = st.tuples(
    _element("title", prose.map(escape)),
    _element("author", prose.map(escape)),
    st.just("") | _element("intro", prose.map(escape) | _format("{}{}a", prose.map(escape), _breaks)),
    pick(["", '<cover source="media/a.png"/>', "<date>1 May</date><email>a@example.org</email>", "<!-- about -->"]),
).map(lambda fields: element("about", "".join(fields)))
_style = pick(
    [
        "",
        '<style><class name="loud" style="font-weight: bold"/></style>',
        '<style><!-- look --><background color="#eee"/><font size="default" links="normal"/><content width="40em"/>'
        '<class name="faint" inherits="loud" style="opacity: 0.[n]"/><class name="loud" style="color: red"/></style>',
    ]
)
_station_ids = st.lists(pick(IDS), max_size=3, unique=True).map(lambda ids: ["start", *ids])


@st.composite
def quests(draw):
    """The text of a QML file."""
    ids = draw(_station_ids)
    steps = _steps(ids)
    patterns = _joined(_element("in", station=pick(["*", "h*", "*t", *ids]), check=_maybe_check), 2, 1)
    includes = _sometimes(
        _element("include", patterns, check=_maybe_check, process=pick([None, "before", "after", "exclusive"]))
    )
    stations = []
    for name, following in zip(ids, [*ids[1:], None], strict=True):
        onward = element("choice", "On", station=escape_template(following)) if following else ""
        content = (draw(includes) or "") + draw(steps) + onward
        stations.append(element("station", content, id=name, states=draw(pick([None, None, None, "reset"]))))
    content = draw(_about) + draw(_style) + draw(pick(["\n", "<!-- between -->"])).join(stations)
    return element("quest", content, language=draw(pick([None, "german"])), debug=draw(_flag))


@st.composite
def plain_quests(draw):
    """The text of a QML file with only plain text and plain choices."""
    ids = draw(st.lists(pick(["hall", "Great Hall", "森", "7", "who?"]), max_size=3, unique=True))
    ids = ["start", *ids]
    words = _joined(pick(WORDS) | pick(SPACES) | pick(HOSTILE[:-3]), 12).map(escape_template).map(escape)
    text = _element("text", _format("Here {}{}", words, st.just("") | _format('<break type="strong"/>Then {}', words)))
    choices = _joined(_element("choice", words, station=pick(ids)), 3, 2) | st.just("")
    stations = (element("station", draw(text) + draw(choices), id=name) for name in ids)
    return element("quest", "<about/>" + "".join(stations))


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

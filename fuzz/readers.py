"""Fuzz a reader, or the expressions and templates, with atheris.

    pip install atheris
    python fuzz/readers.py ql -max_total_time=600

Any input must be played or refused with a position, and what is read must survive conversion. Further arguments go
to libFuzzer; the name of a `crash-…` file replays it.
"""

import re
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

import atheris

with atheris.instrument_imports(include=["questml"]):
    import questml.expressions.grammar
    import questml.formats.gamebook.writing
    import questml.formats.plot.writing
    import questml.formats.ql.writing
    import questml.formats.qml.reading
    import questml.formats.qml.writing
    import questml.formats.xml_reading  # noqa: F401
    from questml import Game, ReadError, TurnError, loads
    from questml.diagnostics import WriteError
    from questml.files.source import decode, source_from_text
    from questml.formats import read_document, write_document
    from questml.model import build_chapter

SEEDS = {
    "ql": [
        '"T", A\n  @ intro = i\n<style><class name="c"/></style>\nstart\n  +++ ? [a]\n    s*\n  // c\n  -// n\n'
        "  --- c ? ![a]\n    *a* **b** || \\* [n] <poem>p\n\n    q</poem>\n  --> start ? [n] < 3\n    Go\n    % n = 1\n"
        "      @ min = 0\n  ? true\n    ( a.png )\n  ...\n    ==> start\n  <--\n  $ s = x\n  _ a\n  ->> b ? false\nb\n"
    ],
    "qml": [
        '<!DOCTYPE quest [<!ENTITY e "x">]><quest><about><title>T</title></about><station id="start"><!-- c -->'
        '<include><in station="*"/></include><set state="a"/><text check="[a]">&e;&nbsp;<![CDATA[<]]><emphasis>a'
        '</emphasis><break/><poem>p\n q</poem><choice station="start">c<number name="n" value="1"/></choice></text>'
        '<if check="1"><image source="a"/></if><else><table><tr><td>t</td></tr></table></else></station></quest>'
    ],
    "plot": ["Text.\n\nMore.\n<a> Go.\n? Ask.\n  [b] So.\n  ? On.\n\t<back>\n[a] End.\n[back]\n"],
    "gamebook": ["Title\nby Me\n\n1. Text\nmore.\nA(2). Go.\nb (9). On.\n\n2.\nA(2). End.\n"],
    "expressions": [
        "not [a] <= -2 ^ 3 mod 4 and {contains 'x[b]', “y”} or <random 1, 6> greater = 1.5 \\ 2 & {if ![c], 1}",
        "[[ {{ [n format 00] [price of [item]] {upper 'a'} {visits(start)} [qmlVisits(*)] {repeatString 'a', 3}",
    ],
}


def try_quest(text: str, format: str) -> None:
    try:
        quest = loads(text, format)
    except ReadError as error:
        assert all(each.location and each.location.excerpt() is not None for each in error.diagnostics), error
        return
    with suppress(TurnError):
        assert isinstance(Game(quest, seed=1).scene.text, str)
    document = read_document(source_from_text(text), format)
    for output in ("ql", "qml"):
        again = read_document(source_from_text(write_document(document, output).text), output)
        assert build_chapter(again) == quest.main, f"another quest as {output}"
    for output in ("plot", "gamebook"):
        with suppress(WriteError):
            loads(write_document(document, output).text, output)


def try_expression(text: str) -> None:
    """Alone in a quest, once as an expression and once as a template."""
    for step in (f'<state name="a" value={quoteattr(text)}/>', f"<text>{escape(text)}</text>"):
        try_quest(f'<quest><about/><station id="start">{step}</station></quest>', "qml")


def seed_corpus(folder: Path, target: str) -> Path:
    """Fill a folder with inputs to start from, and return a dictionary of their words."""
    (folder / "corpus").mkdir()
    for number, text in enumerate(SEEDS[target]):
        (folder / "corpus" / str(number)).write_text(text, "utf-8")
    words = {word for text in SEEDS[target] for word in re.findall(r"<[^<>]+>|\s+|\S+", text) if len(word) < 40}
    entries = ('"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"\n' for word in sorted(words))
    (folder / "words").write_text("".join(entries))
    return folder / "words"


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in SEEDS:
        sys.exit(f"usage: readers.py {'|'.join(SEEDS)} [LIBFUZZER ARGUMENT]...")
    _, target, *arguments = sys.argv

    def try_input(data: bytes) -> None:
        if target == "expressions":
            try_expression(decode(data)[0])
        else:
            try_quest(decode(data)[0], target)

    with tempfile.TemporaryDirectory() as folder:
        flags = [f"-dict={seed_corpus(Path(folder), target)}", "-max_len=800", "-timeout=30"]
        replays = any(Path(argument).is_file() for argument in arguments)
        atheris.Setup([sys.argv[0], *flags, *arguments, *([] if replays else [f"{folder}/corpus"])], try_input)
        atheris.Fuzz()


if __name__ == "__main__":
    main()

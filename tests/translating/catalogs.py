"""Short ways to write a quest with a translation."""

from pathlib import Path
from textwrap import dedent

import polib

import questml
from questml.translating.opening import binding_of
from questml.translating.units import Inventory
from tests.playing import played


def write_quest(source, name="cave.ql"):
    Path(name).write_text(dedent(source).lstrip("\n"), encoding="utf-8")
    return name


def fill(words, name="cave.ql", tag="fr"):
    """Write the catalog. `words` has a msgstr for some msgids, or is a function of the unit."""
    units = {(unit.context, unit.text): unit for unit in Inventory.of(questml.load(name)).units}
    assert callable(words) or set(words) <= {text for _, text in units}, list(units)
    po = polib.POFile()
    po.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
    for (context, text), unit in units.items():
        po.append(
            polib.POEntry(msgctxt=context, msgid=text, msgstr=words(unit) if callable(words) else words.get(text, ""))
        )
    po.save(str(Path(name).with_suffix(f".{tag}.po")))


def translated(source, words, *moves, tag="fr", **options):
    """A game of this QL in a translation, after these moves."""
    fill(words, write_quest(source), tag)
    return played(questml.in_language(questml.load("cave.ql"), tag), *moves, **options)


def findings(source, words, tag="fr"):
    fill(words, write_quest(source), tag)
    return [f"{each.severity}: {each.message}" for each in binding_of(questml.load("cave.ql"), tag).findings]

"""`questml new`: write a small commented quest to start from."""

import argparse
import os
import re
from importlib.resources import files
from pathlib import Path

from questml.cli.output import Status, say
from questml.diagnostics import WriteError
from questml.files.names import WORDS, extension_of, stem_of
from questml.files.shell import command_line, file_argument
from questml.files.source import write_atomically
from questml.formats import QUEST_EXTENSIONS
from questml.languages import language_named
from questml.languages.tags import tag_of, why_no_tag


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="what to call the quest; it is written to NAME.ql")
    parser.add_argument("--words", metavar="LANGUAGE", help="write the players' own words instead, to correct them")
    parser.add_argument("--overwrite", "--force", action="store_true", help="replace the file if it exists")
    parser.epilog = """examples:
  questml new cave               write cave.ql, with the title "Cave"
  questml new cave --words fr    write cave.fr.words.json, with the French buttons and weekdays
  questml new stories/old-mill   write stories/old-mill.ql, with the title "Old Mill\""""


def run(options: argparse.Namespace) -> Status:
    if options.words is not None:
        return _write_words(options.name, options.words, overwrite=options.overwrite)
    path = _path_for(options.name)
    title = _title_for(path.stem)
    starter = files("questml.cli").joinpath("starter.ql").read_text(encoding="utf-8")
    write_atomically(path, starter.replace("TITLE", title, 1), replace=options.overwrite)
    play, check = (command_line(["questml", command, file_argument(path)]) for command in ("play", "check"))
    say(f'Wrote "{title}" to {path}. Open it in a text editor: its notes explain each sign. Then:')
    say(f"  {play}     to play it")
    say(f"  {check}    to look for mistakes")
    return Status.OK


def _write_words(name: str, language: str, *, overwrite: bool) -> Status:
    from questml.languages.own_words import words_text

    if (tag := tag_of(language)) is None:
        raise WriteError(why_no_tag(language))
    quest = Path(name) if extension_of(name) in QUEST_EXTENSIONS else _path_for(name)
    path = quest.with_name(f"{stem_of(quest)}.{tag}{WORDS}")
    write_atomically(path, words_text(language_named(tag)), replace=overwrite)
    say(f"Wrote {path}. Change the words to the right of the colons; a line that you delete keeps its usual word.")
    return Status.OK


def _path_for(name: str) -> Path:
    name = name.strip()
    path = Path(name)
    if not name.isprintable():
        raise WriteError("a quest's name cannot hold line ends, tabs or other characters that do not print")
    if name.endswith(("/", os.sep)) or not path.name.lower().removesuffix(".ql").strip("."):
        raise WriteError(f'"{name}" does not name a file; try: questml new cave')
    if path.suffix.lower() == ".ql":
        return path
    if path.suffix.lower() in QUEST_EXTENSIONS:
        raise WriteError(f'a new quest is written in QL; leave out "{path.suffix}", and use "questml convert" later')
    return path.with_name(f"{path.name}.ql")


def _title_for(stem: str) -> str:
    """The words of a file's name, capitalised, without the characters that QL could take for markup."""
    words = re.sub(r'[-_"“”„*|\\<>\[\]{}]', " ", stem).split()
    return " ".join(word[0].upper() + word[1:] for word in words) or "Untitled"

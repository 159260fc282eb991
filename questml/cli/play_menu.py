"""What `questml play` does without a file: the bundled quests, by name or from a list."""

import sys
from pathlib import Path

from questml.cli.output import report
from questml.cli.signals import ending_on_signals
from questml.diagnostics import MoveError, QuestError, did_you_mean
from questml.files.folders import entries, is_same_file
from questml.files.names import extension_of, folded, stem_of
from questml.formats import QUEST_EXTENSIONS
from questml.loading import load
from questml.model.quest import Quest
from questml.terminal.shelf import blurb, bundled_quests


def find_bundled(name: str) -> str | None:
    """The file of the quest so called. A writer's own quest may have the same name, and must not be taken for it."""
    if not (path := bundled_quests().get(name.lower())):
        return None
    for own in entries(Path()):
        if (
            folded(stem_of(own)) == folded(name)
            and extension_of(own) in QUEST_EXTENSIONS
            and not is_same_file(own, path)
        ):
            both = f'"{name}" may mean your "{own}", or a quest that comes with questml'
            raise QuestError(f'{both}; give "{own}" for yours, or no name for a list of the others')
    return str(path)


def pick_bundled(*, full_screen: bool) -> str | None:
    """The file of the quest that the user picks, if any."""
    quests = {name: load(path) for name, path in bundled_quests().items()}
    if full_screen:
        from questml.terminal.screen.menu import pick_quest

        with ending_on_signals():
            picked = pick_quest(list(quests.values()))
    else:
        picked = _pick_by_line(quests)
    return picked.main.source.name if picked else None


def _pick_by_line(quests: dict[str, Quest]) -> Quest | None:
    from questml.terminal.plain import print_wrapped

    for number, (name, quest) in enumerate(quests.items(), 1):
        print_wrapped(f"{number}. {quest.heading} ({name})\n{blurb(quest)}\n")
    print_wrapped("Type the number or the name of a quest.")
    answers = quests | {str(number): quest for number, quest in enumerate(quests.values(), 1)}
    while line := sys.stdin.readline():
        answer = line.strip().lower()
        if answer in ("q", "quit"):
            break
        if answer in answers:
            return answers[answer]
        error = MoveError(f'there is no quest "{answer[:60]}" in this list{did_you_mean(answer, answers)}')
        if not sys.stdin.isatty():
            raise error
        report(*error.diagnostics)
    return None

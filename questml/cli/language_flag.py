"""`--language`, which several commands take."""

import argparse

from questml.model.quest import Quest


def add_language_flag(parser: argparse.ArgumentParser, help: str) -> None:
    parser.add_argument("--language", metavar="TAG", help=f"{help}, as fr for QUEST.fr.po")


def in_chosen_language(quest: Quest, options: argparse.Namespace) -> Quest:
    if options.language is None:
        return quest
    from questml.translating.opening import in_language

    return in_language(quest, options.language)

"""Warnings of what no player can ever see."""

from collections.abc import Callable, Iterator

from questml.analysis import SurveyedStation, survey
from questml.diagnostics import Diagnostic
from questml.model.quest import Quest
from questml.model.steps import Alternative, Branch, Choice, Mark, Markup, Node, Option, Variation, children, walk
from questml.walks.coverage import is_for_playing_alone, items_of


def triggers_in(quest: Quest) -> dict[int, Node]:
    """By the `id()` of an option, what tells that its steps ran, where that may happen without a move."""
    return {id(item.node): item.trigger for item in items_of(quest) if item.kind == "option" and item.trigger}


class UnseenParts:
    """Its two questions are answered with False only where that is sure."""

    def __init__(self, quest: Quest, may_run: Callable[[Node], bool], may_be_offered: Callable[[Node], bool]) -> None:
        self._quest = quest
        self._survey = survey(quest)
        self._triggers = triggers_in(quest)
        self._may_run = may_run
        self._may_be_offered = may_be_offered

    def unreachable(self) -> list[SurveyedStation]:
        written = (site for site in self._survey.stations if not site.authored.location.is_implied)
        return [site for site in written if self._survey.at(site.place) is site and not self._may_run(site.authored)]

    def warnings(self) -> Iterator[Diagnostic]:
        for site in self.unreachable():
            if not is_for_playing_alone(self._quest, site):
                why = "checks shut every way there" if site in self._survey.reachable else "nothing leads there"
                yield _warning(f'no player can ever get to "{site.place}": {why}', site.authored, "unreachable-station")
                yield from _ink_choices_in(site.authored)
        for site in self._survey.stations:
            if self._may_run(site.authored):
                jumps = any(link.kind == "jump" for link in site.links)
                yield from self._unseen_in(site.authored, ", or a jump takes the player away" if jumps else "")

    def _unseen_in(self, holder: Node, otherwise: str) -> Iterator[Diagnostic]:
        """Only the outermost: what is in a branch that never runs goes without saying, unless a mark leads in."""
        for node in children(holder):
            if not isinstance(node, Node):
                continue
            message, code = self._why_unseen(node, holder)
            triggers = (self._triggers.get(id(each), each) for each in walk([node]))
            is_entered = message and any(isinstance(it, Mark) and it.id and self._may_run(it) for it in triggers)
            if message and (not is_entered or isinstance(node, Option)):
                yield _warning(message + otherwise, node, code)
            if not message or is_entered:
                yield from self._unseen_in(node, otherwise)
            else:
                yield from _ink_choices_in(node)

    def _why_unseen(self, node: Node, holder: Node) -> tuple[str, str]:
        """The message and its code, which are empty unless it is sure."""
        if node.location.is_implied:
            return "", ""
        never_runs = not self._may_run(self._triggers.get(id(node), node))
        match node:
            case Option(label=()) if never_runs:
                why = "its menu always offers something else, or a check hides it"
                return f"this option without a label is never taken: {why}", "unseen-choice"
            case Option(label=()):
                pass
            case Choice() | Option() if not self._may_be_offered(node):
                why = "its scene is never shown"
                if node.needs and self._may_run(node):
                    why = "it never has what it needs"
                elif node.check or isinstance(holder, Markup):
                    why = "a check always hides it"
                return f"no player is ever offered this {type(node).__name__.lower()}: {why}", "unseen-choice"
            case Branch() if never_runs:
                why = "its check is never true there" if node.check else "a branch before it always runs"
                return f"no player can ever see this branch: {why}", "unseen-branch"
            case Mark() if never_runs:
                return f'no player can ever come to the mark "{node.id}": no open way leads there', "unseen-mark"
            case Variation() if not any(map(self._may_run, node.parts)):
                return f"no player can ever see this {{{node.kind} …}}: a check always hides it", "unseen-part"
            case Alternative() if never_runs and isinstance(holder, Variation):
                nth = next(at for at, part in enumerate(holder.parts, 1) if part is node)
                why = "its check never comes out that way" if holder.condition else "it is not shown often enough"
                return f"no player can ever see part {nth} of this {{{holder.kind} …}}: {why}", "unseen-part"
        return "", ""


def _ink_choices_in(unseen: Node) -> Iterator[Diagnostic]:
    """Each is named, as ink's layout need not show how far a choice or a branch goes."""
    for node in walk([unseen]) if unseen.location.source.format == "ink" else ():
        if isinstance(node, Option) and node.label and node is not unseen:
            why = f"it is part of what starts on line {unseen.location.line}"
            yield _warning(f"no player is ever offered this option: {why}", node, "unseen-choice")


def _warning(message: str, node: Node, code: str) -> Diagnostic:
    return Diagnostic(node.location.source.worded(message), node.location, "warning", code)

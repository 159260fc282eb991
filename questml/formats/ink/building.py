"""From fitted steps to the elements of a QML document."""

from lxml import etree

from questml.diagnostics import Location
from questml.expressions.scanning import NEEDS_DOUBLING
from questml.formats.builder import DocumentBuilder
from questml.formats.comments import escape_comment
from questml.formats.document import Element
from questml.formats.ink import formulas, steps
from questml.formats.ink.formulas import TRUE, Formula
from questml.formats.ink.steps import FlowChoice, FlowIf, FlowLink, FlowMark, FlowMenu, FlowStep, FlowStory, Inline
from questml.formats.tracing import group, join, sub

_LINKS = {"goto": "goto", "tunnel": "call", "function": "call", "thread": "offer", "return": "return"}
# After these, a text starts a paragraph by itself.
_PARAGRAPH_STARTERS = ("call", "goto", "return")


class InkElementBuilder:
    def __init__(self, builder: DocumentBuilder, story: FlowStory) -> None:
        self.builder = builder
        self.story = story
        self.station = ""
        self.is_implied = False
        self.targets: set[object] = set()
        for step in story.all_steps():
            self.targets.update(step.places if isinstance(step, FlowLink) else ())
            if isinstance(step, FlowMark):
                story.name(step.place)

    def build(self) -> None:
        root = self.builder.root
        if self.story.declarations:
            self._steps(self._add(root, "declarations", self.story.declarations[0].at), self.story.declarations)
        for station in self.story.stations:
            self.station, self.is_implied = station.place.station, station.at.is_implied
            self._steps(root, [*station.comments])
            element = self._add(root, "station", station.at, id=self.station)
            if station.runs_each_turn:
                self._add(self._add(element, "include", station.at), "in", station.at, station="*")
            self._steps(element, station.steps, starts_paragraph=True)

    def _add(self, parent: Element, tag: str, at: Location, **attributes: str) -> Element:
        element = self.builder.add(parent, tag, at[1:], {name: value for name, value in attributes.items() if value})
        if self.is_implied or at.is_implied or at.source is not self.builder.source:
            self.builder.locations[element] = at.implied() if self.is_implied else at
        return element

    def _steps(self, parent: Element, block: list[FlowStep], *, starts_paragraph: bool = False) -> None:
        last: Element | None = None
        is_menu_open = False
        for step in block:
            if isinstance(step, steps.FlowComment):
                parent.append(etree.Comment(escape_comment(step.text)))
                continue
            if isinstance(step, FlowIf) and not any(branch.steps for branch in step.branches):
                continue
            # Chains and menus that follow each other would be read as one.
            is_chain = _first_tag(step) == "if" and last is not None and last.tag == "if"
            if is_chain or (is_menu_open and _only_offers(step)):
                self._add(parent, "mark", step.at)
            if isinstance(step, steps.FlowText) and step.starts_paragraph and not starts_paragraph:
                self._add(parent, "paragraph", step.at)
            last, is_menu_open = self._step(parent, step), _only_offers(step)
            is_silent = isinstance(step, FlowMark | steps.FlowSet)
            has_left = last.tag in _PARAGRAPH_STARTERS and "check" not in last.attrib
            starts_paragraph = has_left or (starts_paragraph and is_silent)

    def _step(self, parent: Element, step: FlowStep, check: str = "") -> Element:
        match step:
            case steps.FlowText():
                return self._text(self._add(parent, "text", step.at), step.content)
            case steps.FlowSet():
                return self._setter(parent, step)
            case FlowMark():
                at = step.at.implied() if step.place.is_made_up else step.at
                return self._add(parent, "mark", at, id=step.place.mark)
            case FlowLink():
                return self._link(parent, step, check)
            case steps.FlowStop():
                return self._add(parent, "end", step.at if step.is_written else step.at.implied(), check=check)
            case FlowIf():
                return self._chain(parent, step)
            case FlowMenu():
                self._offers(parent, step.steps)
                return next(parent.iterchildren("*", reversed=True))
        assert isinstance(step, FlowChoice)
        return self._option(parent, step)

    def _setter(self, parent: Element, step: steps.FlowSet) -> Element:
        value = step.value.as_template() if step.setter == "string" else step.value.text
        element = self._add(parent, step.setter, step.at, name=step.name, operation=step.operation)
        if step.setter != "state" or step.value is not TRUE:
            self.builder.set(element, "value", value)
        return element

    def _link(self, parent: Element, link: FlowLink, check: str) -> Element:
        target, written = link.places[0].seen_from(self.station) if link.places else "", join(".", link.written or [""])
        target = link.computed.as_template() if link.computed else written if written == target else str(target)
        element = self._add(
            parent, _LINKS[link.kind], link.at.implied() if link.is_implied else link.at, station=target, check=check
        )
        for argument in link.arguments:
            self._setter(element, argument)
        return element

    def _chain(self, parent: Element, chain: FlowIf, *, in_menu: bool = False) -> Element:
        if (only := _only_step(chain)) and (check := chain.branches[0].check):
            return self._step(parent, only, check.text)
        for at, check, block in chain.branches:
            element = self._add(parent, "if", at, check=check.text) if check else self._add(parent, "else", at)
            if in_menu:
                self._offers(element, block)
            else:
                self._steps(element, block)
        return element

    def _offers(self, parent: Element, block: list[FlowStep]) -> None:
        """A mark would end the menu, so an empty `else` parts two chains here."""
        for step in block:
            if isinstance(step, steps.FlowComment):
                self._steps(parent, [step])
            elif not isinstance(step, FlowIf):
                self._step(parent, step)
            else:
                last = next(parent.iterchildren("*", reversed=True), None)
                if last is not None and last.tag == "if" and not _only_step(step):
                    self._add(parent, "else", step.at.implied())
                self._chain(parent, step, in_menu=True)

    def _option(self, parent: Element, choice: FlowChoice) -> Element:
        """Going to its mark counts as taking it, also where that mark is not the first of its steps."""
        marks = [each for each in choice.steps if isinstance(each, FlowMark) and each.place is choice.place]
        is_apart = bool(marks) and choice.steps[0] is not marks[0] and choice.place in self.targets
        check = choice.check
        if is_apart and choice.once:
            check = formulas.all_of(
                [formulas.negation(Formula(f"[visits({choice.place.mark})]", formulas.WHOLE)), check]
            )
        attributes = {
            "id": choice.place.mark if marks and not is_apart else "",
            "once": "true" if choice.once and not is_apart else "",
            "check": "" if check is TRUE else check.text,
        }
        option = self._add(parent, "option", choice.at, **attributes)
        if choice.label is not None:
            is_blank = all(isinstance(each, str) and not each.strip() for each in choice.label)
            self._text(
                self._add(option, "label", choice.at), [Formula("''", formulas.TEXT)] if is_blank else choice.label
            )
        block = [each for each in choice.steps if is_apart or each not in marks]
        self._steps(option, block, starts_paragraph=choice.label is not None)
        return option

    def _text(self, holder: Element, content: list[Inline]) -> Element:
        runs: list[list[str]] = [[]]
        self._inline(holder, content, runs, in_part=False)
        texts = [join("", run or [""]) for run in runs]
        texts[0] = texts[0].lstrip(" \t")
        texts[-1] = texts[-1].rstrip(" \t")
        self.builder.set_text(holder, texts[0])
        for child, tail in zip(holder, texts[1:], strict=True):
            self.builder.set_tail(child, tail)
        return holder

    def _inline(self, holder: Element, content: list[Inline], runs: list[list[str]], *, in_part: bool) -> None:
        for piece in _joined_words(content):
            if isinstance(piece, str):
                runs[-1].append(_escaped(piece, in_part=in_part))
            elif isinstance(piece, Formula):
                is_plain = piece.template is None or (not in_part and piece.template == piece.template.strip())
                runs[-1].append((piece if is_plain else piece._replace(template=None)).as_template())
            elif isinstance(piece, steps.FlowVariation):
                signs = self.builder.signs.setdefault(holder, [])
                opening = next(iter(piece.parts[0][1]), None)
                colon = ":" if isinstance(opening, str) and opening.startswith(tuple(",.;!?")) else ": "
                runs[-1] += ["{if ", piece.check.text, colon] if piece.check else ["{", piece.kind, " "]
                for index, (at, part) in enumerate(piece.parts):
                    signs.append(at.implied() if self.is_implied else at)
                    runs[-1] += ["|"] if index else []
                    self._inline(holder, part, runs, in_part=True)
                runs[-1].append("}")
            elif isinstance(piece, steps.FlowTag):
                self.builder.set(self._add(holder, "tag", piece.at), "text", piece.text.as_template().strip())
                runs.append([])
            else:
                self._add(holder, "glue", self.builder.locate(holder))
                runs.append([])


def _joined_words(content: list[Inline]) -> list[Inline]:
    found: list[Inline] = []
    for piece in content:
        if isinstance(piece, str) and found and isinstance(last := found[-1], str):
            found[-1] = join("", [last, piece])
        else:
            found.append(piece)
    return found


def _escaped(words: str, *, in_part: bool) -> str:
    if "  " in words or "\t" in words:
        words = sub(r"[ \t]{2,}|\t", lambda _: " ", words)
    signs = rf"{NEEDS_DOUBLING}|[|}}]" if in_part else NEEDS_DOUBLING
    return sub(signs, lambda sign: f"{{= '{sign[0]}'}}" if sign[0] in "|}" else group(sign) * 2, words)


def _only_step(chain: FlowIf) -> FlowStep | None:
    """That of a chain which can be written as one step with a check."""
    first, *others = chain.branches
    is_one = not others and len(first.steps) == 1 and isinstance(first.steps[0], FlowLink | steps.FlowStop)
    return first.steps[0] if is_one else None


def _first_tag(step: FlowStep) -> str:
    first = step.steps[0] if isinstance(step, FlowMenu) else step
    return "if" if isinstance(step, FlowIf) and isinstance(first, FlowIf) and not _only_step(first) else ""


def _only_offers(step: FlowStep) -> bool:
    if isinstance(step, FlowIf):
        return all(_only_offers(each) for branch in step.branches for each in branch.steps)
    return isinstance(step, FlowMenu | steps.FlowComment)

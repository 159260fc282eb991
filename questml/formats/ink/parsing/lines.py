"""The lines of an ink file. One that cannot be read is reported and left out."""

from collections.abc import Callable

from questml.diagnostics import Location, Source
from questml.formats.ink import tree
from questml.formats.ink.parsing.content import IN_CHOICE, IN_LINE, InkContentParser, trim_end
from questml.formats.ink.parsing.scanning import LETTER, NAME, InkSyntaxError
from questml.formats.ink.tree import InkComment, InkFlow, InkNode, InkStory
from questml.formats.tracing import group

Refuse = Callable[[str, Location], None]
# Given the name of a file and where it is asked for. Gives the content that it has above its first knot.
ReadInclude = Callable[[str, Location], list[InkNode]]

_HEADING = rf"==+[ \t]*(function[ \t]+)?(?={NAME})|=[ \t]*(function[ \t]+)?(?={NAME})"
_LABEL = rf"[ \t]*\([ \t]*({NAME})[ \t]*\)"


class InkParser(InkContentParser):
    """Adds the knots and declarations of one file to a story."""

    def __init__(self, source: Source, text: str, story: InkStory, refuse: Refuse, include: ReadInclude) -> None:
        super().__init__(source, text)
        self.story = story
        self.refuse = refuse
        self.include = include
        self.flow = story.flows[0]

    def file(self) -> list[InkNode]:
        """Gives the content above its first knot."""
        top = content = self._lines(in_braces=False)
        knot = self.flow
        while heading := self.sees(_HEADING):
            comments = _comments_at_end(content)
            at, self.offset = self.here, heading.end()
            is_knot = heading[0].startswith("==")
            parent = self.story.flows[0] if is_knot else knot
            name, is_function = self.expect(NAME, "a name"), bool(heading[1] or heading[2])
            self.flow = InkFlow(at, name, parent, is_function=is_function, comments=comments)
            knot = self.flow if is_knot else knot
            if (first := parent.children.setdefault(name, self.flow)) is not self.flow:
                self.refuse(f'there is already a "{name}", on line {first.at.line}; rename one', at)
            self.story.flows.append(self.flow)
            self._guarded(self._parameters, [])
            content = self.flow.content = self._lines(in_braces=False)
        return top

    def block(self) -> list[InkNode]:
        return self._lines(in_braces=True)

    def _lines(self, *, in_braces: bool) -> list[InkNode]:
        found: list[InkNode] = []
        while True:
            self.take(r"[ \t\n]*")
            found += self.comments()
            if self.sees(rf"\Z|{_HEADING}") or (in_braces and self.sees(r"\}|-(?!>)")):
                return found
            self._guarded(self._line, found)

    def _guarded(self, read: Callable[[list[InkNode]], None], found: list[InkNode]) -> None:
        try:
            read(found)
        except InkSyntaxError as error:
            self.refuse(str(error), error.at)
            self.take(r"[^\n]*")

    def _parameters(self, _: list[InkNode]) -> None:
        if self.take(r"[ \t]*\("):
            while found := self.take(rf"[ \t]*(ref[ \t]+)?(?:->[ \t]*)?({NAME})[ \t]*,?"):
                self.flow.parameters.append(tree.InkParameter(group(found, 2), bool(found[1])))
                self.flow.temps[group(found, 2)] = self.flow.at
            self.expect(r"\)", '")"')
        self.expect(r"=*[ \t]*(?=\n|\Z)", "the end of the line")

    def _line(self, found: list[InkNode]) -> None:
        at, start = self.here, self.offset
        if dashes := self.take(r"(?:-(?!>)[ \t]*)+"):
            found.append(self._labelled(tree.InkGather(at, dashes[0].count("-"), self._label())))
            return
        if self.sees("->|<-"):
            found += self.diverts()
        elif bullets := self.take(r"(?:\*[ \t]*)+|(?:\+[ \t]*)+"):
            found.append(self._labelled(self._choice(at, bullets[0])))
        elif self.take(r"~[ \t]*"):
            calls = self.calls
            found.append(self._logic(at))
            found += [tree.InkSign(at, "line end")] if self.calls > calls else []
        elif keyword := self.take(rf"(?:TODO(?=[ \t]*+:?+[ \t]*+\S)|INCLUDE|EXTERNAL|VAR|CONST|LIST)(?!{LETTER})"):
            self._directive(at, keyword[0], found)
        else:
            trim_end(content := self.content(IN_LINE))
            found += content
            if content and not isinstance(content[0], tree.InkTag):
                found.append(tree.InkSign(at, "line end"))
        self.expect(r"(?=[\n}]|\Z)" if self.offset > start else r"\n", "the end of the line")

    def _label(self) -> str:
        found = self.take(_LABEL)
        return group(found, 1) if found else ""

    def _labelled(self, point: tree.InkGather | tree.InkChoice) -> InkNode:
        if point.name and (first := self.flow.labels.setdefault(point.name, point)) is not point:
            self.refuse(f'there is already a label "{point.name}", on line {first.at.line}; rename one', point.at)
        return point

    def _choice(self, at: Location, bullets: str) -> tree.InkChoice:
        name, conditions = self._label(), []
        self.take(r"[ \t]*(?:\n[ \t\n]*)?" if name else "")
        while True:
            before = self.offset
            if not (self.take(r"\{") and (condition := self.test(r"\}"))):
                self.offset = before
                break
            conditions.append(condition)
            self.take(r"[ \t\n]*")
        start, inside, after = self.content(IN_CHOICE), [], []
        if self.take(r"\["):
            inside = self.content(IN_CHOICE)
            self.expect(r"\]", '"]"')
            after = self.content(IN_CHOICE)
        is_fallback = not (start or inside or after)
        after = [*after, *self.diverts(), tree.InkSign(at, "line end")]
        depth = bullets.count(bullets[0])
        return tree.InkChoice(at, depth, name, bullets[0] == "*", conditions, start, inside, after, is_fallback)

    def _logic(self, at: Location) -> InkNode:
        if self.take(rf"return(?!{LETTER})[ \t]*"):
            return tree.InkLogic(at, "return", None if self.sees(r"[\n}]|\Z") else self.expression())
        if self.take(r"temp[ \t]+"):
            name = self.expect(NAME, "a name")
            self.flow.temps.setdefault(name, at)
            return tree.InkLogic(at, "temp", self.expression() if self.take(r"[ \t]*=") else None, name)
        name_at = self.here
        if not (found := self.take(rf"({NAME})[ \t]*(\+\+|--|[-+]?=(?!=))")):
            return tree.InkLogic(at, "call", self.expression())
        name, sign = group(found, 1), found[2]
        value = tree.InkConstant(at, 1) if sign in ("++", "--") else self.expression()
        if sign != "=":
            value = tree.InkOperation(at, sign[0], [tree.InkName(name_at, [name]), value])
        return tree.InkLogic(at, "set", value, name)

    def _directive(self, at: Location, keyword: str, found: list[InkNode]) -> None:
        if keyword == "TODO":
            found.append(InkComment(at, " TODO: " + self.expect(r"[^\n]*", "a note").lstrip(": ")))
        elif keyword == "INCLUDE":
            found += self.include(self.expect(r"[^\n]+", "the name of a file").strip(), at)
        elif keyword == "EXTERNAL":
            self.story.externals[self.expect(NAME, "a name")] = at
            self.expect(r"\([^)\n]*\)", "its parameters in brackets")
        else:
            name = self.expect(NAME, "a name")
            self.expect("=", '"="')
            numbers: dict[str, int] = {}
            written = rest[0].strip() if (rest := self.sees(r"[^\n]*")) else ""
            value = self._items(name, numbers) if keyword == "LIST" else self.expression()
            declared = tree.InkDeclaration(at, keyword, name, value, written, _comments_at_end(found), numbers)
            first = self.story.declarations.setdefault(name, declared)
            if first is not declared and not (first.keyword == keyword == "CONST" and first.written == written):
                self.refuse(f'"{name}" is already declared on line {first.at.line}; delete one', at)
        if not found or not (isinstance(found[-1], tree.InkSign) and found[-1].kind == "declaration"):
            found.append(tree.InkSign(at, "declaration"))

    def _items(self, list_name: str, numbers: dict[str, int]) -> InkNode:
        """Fills in the numbers, and gives the items that the list starts with."""
        chosen, number = tree.InkItems(self.here, []), 0
        while not numbers or self.take(r"[ \t\n]*,"):
            self.take(r"[ \t\n]*")
            at, is_chosen, name = self.here, self.take(r"\("), self.expect(NAME, "the name of an item")
            given = self.take(r"[ \t]*\)?[ \t]*=[ \t]*(-?[0-9]{1,15})")
            numbers[name] = number = int(given[1]) if given else number + 1
            self.take(r"[ \t]*\)?")
            chosen.names += [tree.InkName(at, [list_name, name])] if is_chosen else []
        return chosen


def _comments_at_end(content: list[InkNode]) -> list[InkComment]:
    """Takes them out, as they belong to what follows."""
    comments: list[InkComment] = []
    while content and isinstance(last := content[-1], InkComment):
        comments.insert(0, last)
        content.pop()
    return comments

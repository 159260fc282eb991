"""What stands in a line of ink: text, glue, tags, diverts, and all that is between braces."""

from typing import Literal

from questml.diagnostics import Location
from questml.formats.ink import tree
from questml.formats.ink.parsing.expressions import InkExpressionParser
from questml.formats.ink.parsing.scanning import NAME, InkSyntaxError
from questml.formats.ink.tree import InkBranch, InkNode
from questml.formats.tracing import group, sub

# What ends a text, beside the signs that always do.
IN_LINE, IN_CHOICE, IN_STRING = "", r"\[\]", '"'
_SEQUENCE_WORDS = r"(?:(?:once|cycle|shuffle|stopping)[ \t]*)+:"
_BRANCH = r"\s*-(?!>)"


def trim_end(content: list[InkNode], ending: str = "") -> None:
    while content and isinstance(last := content[-1], tree.InkText):
        last.text = last.text.rstrip(" \t") + ending
        if last.text:
            return
        content.pop()


def _unescaped(words: str) -> str:
    return sub(r"(?s)\\(.?)", lambda escape: group(escape, 1), words) if "\\" in words else words


class InkContentParser(InkExpressionParser):
    def block(self) -> list[InkNode]:
        """The lines of one branch."""
        raise NotImplementedError

    def string_content(self) -> list[InkNode]:
        return self.content(IN_STRING)

    def content(self, ends: str) -> list[InkNode]:
        found = self._pieces(ends)
        while self.sees("#"):
            at = self.here
            self.take(r"#[ \t]*")
            found.append(tree.InkTag(at, self._pieces(ends)))
        if ends == IN_LINE and (diverts := self.diverts()):
            trim_end(found, " ")
            found += diverts
        return found

    def _pieces(self, ends: str) -> list[InkNode]:
        found: list[InkNode] = []
        while not self.text.startswith("\n", self.offset):
            at = self.here
            if words := self.take(rf"(?:[^-<{{}}|\n\\#{ends}]++|-(?!>)|<(?![->])|\\.?)++"):
                found.append(tree.InkText(at, _unescaped(group(words))))
            elif self.take("<>"):
                found.append(tree.InkSign(at, "glue"))
            elif self.take(r"\{[ \t]*"):
                with self.nested():
                    found.append(self._in_braces(at, IN_LINE if ends == IN_CHOICE else ends))
                self.expect(r"\}", '"}"')
            else:
                break
        return found

    def diverts(self) -> list[InkNode]:
        if not self.sees(r"[ \t]*(?:->|<-)"):
            return []
        at = self.skip_spaces()
        if self.take("<-"):
            return [tree.InkDivert(at, "thread", self.path(), self.arguments())]
        found: list[InkNode] = []
        while arrow := self.take(r"->(->)?[ \t]*"):
            path, arguments = (self.path(), self.arguments()) if self.sees(NAME) else ([], [])
            following = self.skip_spaces()
            if arrow[1]:
                return [*found, tree.InkDivert(at, "return", path, arguments)]
            if path:
                found.append(tree.InkDivert(at, "tunnel" if self.sees("->") else "divert", path, arguments))
            at = following
        return found

    def test(self, closer: str) -> InkNode | None:
        """An expression and the sign after it, if those come next."""
        start = self.offset
        try:
            found = self.expression()
            self.expect(closer, closer)
        except InkSyntaxError:
            self.offset = start
            return None
        return found

    def _in_braces(self, at: Location, ends: str) -> InkNode:
        if signs := self.take(rf"[!&~$][!&~$ ]*|{_SEQUENCE_WORDS}"):
            return self._sequence(at, signs[0], ends)
        if subject := self.test(":"):
            return self._condition(at, subject, ends)
        if self.sees(r"\n"):
            return tree.InkCondition(at, None, self._branches())
        start = self.offset
        # Only `||` can be both, and ink then takes it for a sequence.
        if (shown := self.test(r"(?=\})")) and not (isinstance(shown, tree.InkOperation) and self._has_bars(start)):
            return tree.InkPrint(at, shown)
        self.offset = start
        sequence = self._sequence(at, "", ends)
        if len(sequence.parts) == 1 and self.sees(r"\}"):
            self.offset = start
            self.expression()
            raise self.missing('"}", ":" or "|"')
        return sequence

    def _has_bars(self, start: int) -> bool:
        return self.text.find("||", start, self.offset) >= 0

    def _sequence(self, at: Location, signs: str, ends: str) -> tree.InkSequence:
        is_shuffled = "~" in signs or "shuffle" in signs
        kind: Literal["stopping", "cycle", "once"] = "cycle" if is_shuffled else "stopping"
        if "!" in signs or "once" in signs:
            kind = "once"
        elif "&" in signs or "cycle" in signs:
            kind = "cycle"
        elif "$" in signs or "stopping" in signs:
            kind = "stopping"
        if not self.sees(r"[ \t]*\n"):
            return tree.InkSequence(at, kind, is_shuffled, self._parts(ends))
        parts = []
        while self.take(_BRANCH):
            lines = self.block()
            parts.append(lines and [tree.InkSign(at, "line end"), *lines])
        if not parts:
            raise InkSyntaxError('each part of a sequence over several lines starts with "-"', at)
        return tree.InkSequence(at, kind, is_shuffled, parts)

    def _parts(self, ends: str) -> list[list[InkNode]]:
        parts = [self.content(ends)]
        while self.take(r"\|"):
            parts.append(self.content(ends))
        return parts

    def _condition(self, at: Location, subject: InkNode, ends: str) -> InkNode:
        if not self.sees(r"[ \t]*\n"):
            branches = [InkBranch(at, None, part) for part in self._parts(ends)]
        elif self.sees(_BRANCH):
            is_else = self.sees(rf"{_BRANCH}[ \t]*else[ \t]*:")
            branches = self._branches()
            if any(branch.test for branch in branches):
                return tree.InkCondition(at, subject, branches)
            branches[:0] = [InkBranch(at, None, [])] if is_else else []
            subject = tree.InkConstant(at, False) if is_else else subject
        else:
            branches = [InkBranch(at, None, [tree.InkSign(at, "line end"), *self.block()]), *self._branches()]
        if len(branches) > 2 or branches[-1].test:
            raise InkSyntaxError("this condition has two branches at most: one for true, and one for else", at)
        return tree.InkCondition(at, None, [branches[0]._replace(test=subject), *branches[1:]])

    def _branches(self) -> list[InkBranch]:
        found = []
        while self.take(_BRANCH):
            at = self.skip_spaces()
            test = None if self.take(r"else[ \t]*:") else self.test(":")
            found.append(InkBranch(at, test, [tree.InkSign(at, "line end"), *self.block()]))
        return found

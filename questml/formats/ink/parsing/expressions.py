"""ink's expressions, with its own precedence: `a * b / c` divides first, and `not` binds tightest."""

from questml import limits
from questml.diagnostics import ReadError
from questml.formats.ink import tree
from questml.formats.ink.parsing.scanning import LETTER, NAME, InkScanner
from questml.formats.ink.tree import InkNode

_LEVELS = ("and or", "== != <= >= < >", "? !? ^", "+", "-", "*", "/", "%")
_PRECEDENCE = {operator: level for level, operators in enumerate(_LEVELS, 1) for operator in operators.split()}
_SYNONYMS = {"&&": "and", "||": "or", "has": "?", "hasnt": "!?", "mod": "%"}
_INFIX = rf"[ \t]*(&&|\|\||[=!<>]=|!\?|<(?!>)|-(?!>)|[>?^+*/%]|(?:and|or|hasnt|has|mod)(?!{LETTER}))"
_PATH = rf"[ \t]*(?!(?:true|false)(?!{LETTER})){NAME}(?:\.{NAME})?[ \t]*"


class InkExpressionParser(InkScanner):
    story: tree.InkStory
    calls = 0  # How many have been parsed.

    def string_content(self) -> list[InkNode]:
        raise NotImplementedError

    def expression(self, above: int = 0) -> InkNode:
        left, count = self._operand(), 0
        while found := self.sees(_INFIX):
            operator = _SYNONYMS.get(found[1], found[1])
            if _PRECEDENCE[operator] <= above:
                break
            at, self.offset, count = self.skip_spaces(), found.end(), count + 1
            if not limits.OPERATORS.allows(count):
                raise ReadError(limits.OPERATORS.exceeded_by("this expression"), at)
            left = tree.InkOperation(at, operator, [left, self.expression(_PRECEDENCE[operator])])
        return left

    def arguments(self) -> list[InkNode]:
        """None if no bracket follows."""
        if not self.take(r"[ \t]*\(") or self.take(r"[ \t]*\)"):
            return []
        with self.nested():
            found = [self.expression()]
            while self.take(r"[ \t]*,"):
                found.append(self.expression())
        self.expect(r"\)", '")"')
        return found

    def _operand(self) -> InkNode:
        at = self.skip_spaces()
        if self.take("->"):
            self.story.addressed.add((path := self.path())[0])
            return tree.InkAddress(at, path)
        if found := self.take(rf"[-!]|not(?!{LETTER})"):
            with self.nested():
                return tree.InkOperation(at, "negate" if found[0] == "-" else "not", [self._operand()])
        if found := self.take(rf"(?:true|false)(?!{LETTER})"):
            return tree.InkConstant(at, found[0] == "true")
        if self.sees(NAME):
            return self._named()
        if found := self.take(r"[0-9]{1,30}(\.[0-9]*)?"):
            return tree.InkConstant(at, float(found[0]) if found[1] else int(found[0]))
        return self._enclosed()

    def _named(self) -> InkNode:
        at, path = self.here, self.path()
        if len(path) > 1 or not self.sees(r"[ \t]*\("):
            return tree.InkName(at, path)
        self.calls += 1
        return tree.InkCall(at, path[0], self.arguments())

    def _enclosed(self) -> InkNode:
        at = self.here
        if self.sees(rf"\((?:{_PATH}(?:,{_PATH})*|[ \t]*)\)"):
            names = []
            while self.take(r"[ \t]*[(,](?![ \t]*\))"):
                names.append(tree.InkName(self.skip_spaces(), self.path()))
            self.take(r"\(?[ \t]*\)")
            return tree.InkItems(at, names)
        with self.nested():
            if self.take('"'):
                inner: InkNode = tree.InkString(at, self.string_content())
                self.expect('"', "a closing quote")
            else:
                self.expect(r"\(", "a value")
                inner = self.expression()
                self.expect(r"\)", '")"')
        return inner

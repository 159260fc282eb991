"""What can be told of a function from its text alone."""

from collections.abc import Iterator
from functools import cached_property

from questml.formats.ink import tree
from questml.formats.ink.tree import InkFlow, InkNode, InkStory, is_line_end, walk


class InkFunctions:
    def __init__(self, story: InkStory) -> None:
        self.all = {name: flow for name, flow in story.flows[0].children.items() if flow.is_function}
        self._variables = {name for flow in story.flows for name in flow.temps}
        self._variables |= {name for name, each in story.declarations.items() if each.keyword != "LIST"}
        self._values = {function for name, function in self.all.items() if name in story.addressed}
        for function in self.all.values():
            _trim_start(function.content)
            _trim_end(function.content)
        self._nodes = {function: list(walk(function.content)) for function in self.all.values()}

    def calls_in(self, nodes: list[InkNode]) -> set[InkFlow]:
        """The call of a variable may be that of any function that is named as a value."""
        names = {each.name for each in nodes if isinstance(each, tree.InkCall)}
        return {self.all[name] for name in names & self.all.keys()} | (
            self._values if names & self._variables else set()
        )

    def _with_callers(self, found: set[InkFlow]) -> set[InkFlow]:
        calls = {function: self.calls_in(nodes) for function, nodes in self._nodes.items()}
        while more := {function for function in calls if function not in found and calls[function] & found}:
            found |= more
        return found

    @cached_property
    def showing_text(self) -> set[InkFlow]:
        return self._with_callers({each for each in self._nodes if _shows_text(each.content)})

    @cached_property
    def changing_variables(self) -> set[InkFlow]:
        return self._with_callers({each for each, nodes in self._nodes.items() if any(_outer_names(each, nodes))})

    def short_body(self, function: InkFlow) -> list[InkNode] | None:
        """All that a function does, if that can stand in place of a call: one `~` line, or a piece of a line."""
        nodes = self._nodes[function]
        body = [each for each in function.content if not isinstance(each, tree.InkComment)]
        if self.calls_in(nodes) or function.labels or any(isinstance(each, tree.InkSequence) for each in nodes):
            return None
        if len(body) == 1 and isinstance(only := body[0], tree.InkLogic):
            return body if only.kind == "return" or any(_outer_names(function, body)) else None
        is_inline = not any(
            is_line_end(each) or isinstance(each, tree.InkLogic | tree.InkDivert | tree.InkGather | tree.InkChoice)
            for each in nodes
        )
        return body if is_inline else None


def _outer_names(function: InkFlow, nodes: list[InkNode]) -> Iterator[str]:
    """Those that it sets and that are not its own."""
    names = (node.name for node in nodes if isinstance(node, tree.InkLogic) and node.kind == "set")
    return (name for name in names if name not in function.temps or (name, True) in function.parameters)


def _parts_of(node: InkNode) -> list[list[InkNode]]:
    if isinstance(node, tree.InkCondition):
        return [branch.content for branch in node.branches]
    return node.parts if isinstance(node, tree.InkSequence) else []


def _shows_text(content: list[InkNode]) -> bool:
    return any(
        isinstance(node, tree.InkText | tree.InkPrint | tree.InkTag)
        or (isinstance(node, tree.InkSign) and node.kind == "glue")
        or any(map(_shows_text, _parts_of(node)))
        for node in content
    )


def _is_silent(node: InkNode) -> bool:
    is_logic = isinstance(node, tree.InkLogic) and not any(isinstance(each, tree.InkCall) for each in walk([node]))
    return is_logic or isinstance(node, tree.InkComment)


def _is_blank(node: InkNode) -> bool:
    return isinstance(node, tree.InkText) and not node.text.strip(" \t")


def _trim_start(content: list[InkNode]) -> None:
    """ink drops the line ends before a function's first words."""
    for node in content.copy():
        if is_line_end(node):
            content.remove(node)
        elif not _is_silent(node):
            for part in [] if any(isinstance(each, tree.InkCall) for each in _tests_of(node)) else _parts_of(node):
                _trim_start(part)
            return


def _tests_of(node: InkNode) -> Iterator[InkNode]:
    if isinstance(node, tree.InkCondition):
        yield from walk([node.subject, *(branch.test for branch in node.branches)])


def _trim_end(content: list[InkNode]) -> None:
    """It drops those after the last words too, and the spaces there that no word is part of."""
    for node in content[::-1]:
        if is_line_end(node) or _is_blank(node):
            content.remove(node)
        elif not _is_silent(node):
            at = content.index(node)
            if (parts := _parts_of(node)) and at and _is_blank(space := content[at - 1]):
                content.remove(space)
                for part in parts:
                    part.insert(0, space)
            for part in parts:
                _trim_end(part)
            return

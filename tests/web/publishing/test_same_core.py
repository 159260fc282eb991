"""The page's engine against Python's, on routines that are put together from operations and not lowered."""

import random
from dataclasses import replace
from itertools import count
from typing import get_args

import pytest

import questml
from questml.analysis import survey
from questml.core import operations as ops
from questml.core.program import Program
from questml.diagnostics import Location
from questml.expressions.nodes import Binary, BuiltIn, Call, Literal, Template, Variable, Visits
from questml.model.steps import Node
from questml.web.publishing.media import MediaFiles
from questml.web.publishing.story import story_data
from tests.web.publishing.twins import Twins

IDS = ["start", "a", "b", "c"]
SOURCE = "\n".join(IDS) + "\nguest\n    +++\n        b\n"
N = Variable(Literal("n"))
COIN = Binary("=", Call("random", (Literal(0.0), Literal(1.0))), Literal(1.0))
FACTS = [N, BuiltIn("qmlStation"), BuiltIn("qmlLastStation"), *(Visits(Literal(each)) for each in IDS)]
STATUS = Template(tuple(part for fact in FACTS for part in (fact, Literal(" "))))


class Assembler:
    """Gives each station of a quest random code. Each operation has a line of its own."""

    def __init__(self, seed):
        self.random, self.lines, self.quest = random.Random(seed), count(1), questml.loads(SOURCE, "ql")
        self.routines = [Program.of(self.quest).routine(self.quest.main, each) for each in self.quest.main.stations]
        for routine in self.routines:
            self.code = routine.code = []
            if self.random.random() < 0.1:
                routine.body = self.add(ops.ForgetOp) + 1
            self.steps(0 if routine.station.id == "guest" else 2)
            if self.random.random() < 0.6:
                self.choice(0)
            self.add(ops.WaitOp)

    def make(self, kind, *fields):
        return kind(Node(Location(self.quest.main.source, next(self.lines))), *fields)

    def add(self, kind, *fields):
        self.code.append(self.make(kind, *fields))
        return len(self.code) - 1

    def land(self, at, field="otherwise"):
        self.code[at] = replace(self.code[at], **{field: len(self.code)})

    def pick(self, *options):
        return self.random.choice(options)

    def target(self):
        return Literal(self.pick(*IDS, *IDS[1:] * 3, "back"))

    def steps(self, depth):
        self.add(ops.SayOp, STATUS)
        for _ in range(self.pick(1, 2, 3)):
            self.pick(self.leave, self.leave, self.count, self.choice, *[self.menu] * 2 * depth)(depth)

    def choice(self, _):
        self.add(ops.OfferOp, self.target(), None, None, Literal("Leave"), None)

    def count(self, _):
        self.add(ops.SetOp, "number", N.name, Binary("+", N, Literal(1.0)))

    def leave(self, _):
        gate = self.add(ops.BranchOp, COIN, 0)
        argument = self.make(ops.SetOp, "number", N.name, Literal(100.0))
        call, back = (ops.CallOp, self.target(), (argument,)), (ops.ReturnOp, self.pick(None, None, self.target()))
        jump = (ops.GoOp, self.target(), self.pick(True, False))
        self.add(*self.pick(call, call, call, back, back, jump, jump, (ops.EndOp, STATUS)))
        self.land(gate)

    def menu(self, depth):
        self.add(ops.MenuOp)
        options = []
        for _ in range(self.pick(1, 2, 3)):
            if self.random.random() < 0.2:
                self.add(ops.IncludeOp, self.target(), "menu")
                continue
            kind, label = self.pick("plain", "plain", "greyed", "fallback"), Literal(f"Option {len(self.code)}")
            options.append(self.add(ops.OfferOp, None, None, None, label, None, kind))
        self.add(ops.WaitOp, True)
        ends = [self.add(ops.BranchOp, None, 0)]
        for option in options:
            self.land(option, "then")
            self.steps(depth - 1)
            ends.append(self.add(ops.BranchOp, None, 0))
        for end in ends:
            self.land(end)


def test_menus_calls_and_endings_play_alike(runtime):
    scenes, kinds = 0, set()
    for seed in range(100):
        assembler = Assembler(seed)
        kinds |= {type(op) for routine in assembler.routines for op in routine.code}
        twins = Twins(runtime, assembler.quest)
        if twins.start(seed):
            for _ in range(15):
                if choices := twins.game.scene.choices:
                    twins.move(assembler.random.randint(1, len(choices)))
        scenes += twins.scenes
    assert scenes > 300
    assert set(get_args(ops.Operation)) - kinds == {ops.ShowOp, ops.OpenOp, ops.CloseOp}  # Generated quests have these.


@pytest.mark.parametrize(
    ("kind", "field", "limit"), [(ops.CallOp, (), "limit: calls"), (ops.IncludeOp, "menu", "limit: nesting")]
)
def test_endless_nesting_fails_alike(runtime, kind, field, limit):
    assembler = Assembler(0)
    assembler.routines[0].code[:] = [assembler.make(kind, Literal("start"), field), assembler.make(ops.WaitOp)]
    assembler.routines[0].body = 0
    assert not Twins(runtime, assembler.quest).start()
    assert limit in runtime.ask("start", "0")["error"]["message"]


def test_an_unknown_operation_throws(runtime):
    surveyed = survey(questml.loads("start\n", "ql"))
    story = story_data(surveyed, MediaFiles(surveyed, None))
    story["chapters"][0]["stations"][0][1].insert(0, ["dance", 1])
    runtime.ask("open", story)
    assert "unknown operation" in runtime.ask("start", "0")["crashed"]

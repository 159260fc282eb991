"""Small quests that are dense in menus, marks, calls, shared menus, variations, screens and endings."""

from hypothesis import strategies as st

from tests.verifying.small_quests import Writer, under

FEATURES = ["calls", "recursion", "shared", "marks", "screens", "declarations", "includes", "back", "variations"]
FEATURES += ["endings", "needs", "fallbacks", "jumps", "dice", "targets", "last", "visits", "division", "resets"]
FEATURES += ["stats"] * 3
RARE_FEATURES = ["counters", "bounds", "strings", "states", "functions"]
TITLES = ["", "Won", "Lost", "Lost [s]"]


class LongGameWriter(Writer):
    """`callees` return, and `pack` is a shared menu. Each of `marks` is put somewhere in its station."""

    def __init__(self, random):
        super().__init__(random)
        self.features = {*random.sample(FEATURES, random.randint(3, 8)), *random.sample(RARE_FEATURES, 1)}
        self.stations = self.stations[:3]
        self.callees = ["talk", "chat"][: random.randint(1, 2)] if self.features & {"calls", "recursion"} else []
        holders = [*self.stations, *self.callees] if "marks" in self.features else []
        self.marks = [f"{station}.here" for station in holders if random.random() < 0.6]
        self.name, self.depth, self.is_unmarked = "start", 0, False

    def number(self):
        counts = [f"[visits({mark})]" for mark in self.marks]
        return self.pick(*[super().number] * 3, visits=counts)

    def target(self):
        return self.pick(super().target, super().target, marks=self.marks)

    def counting(self):
        return f"% {self.pick('n', 'm')} {self.pick('+=', '+=', '-=')} {self.pick('1', '1', '2')}"

    def setter(self):
        return self.pick(super().setter, stats=[self.counting])

    def varied(self):
        kind = self.pick("first ", "cycle ", "any ", "shuffle ", lambda: f"if {self.check()}: ")
        words = ["Words", "", "[n]"]
        parts = [self.pick(*words * 2, self.varied, dice=["{random 1, 2}"], division=["{= 1 / [n]}"]) for _ in range(3)]
        return f"{{{kind}{'|'.join(parts[: 2 if kind.startswith('if') else self.pick(2, 2, 3)])}}}"

    def words(self):
        return self.pick("Words", "Words [n]", variations=[lambda: f"Words {self.varied()}"] * 2)

    def steps(self, *counts):
        self.depth += 1
        steps = [self.step() for _ in range(self.pick(*counts))]
        self.depth -= 1
        return steps

    def option(self, label):
        lines = self.pick([], needs=[[f"@ needs = {self.check()}", "@ hint = No"]])
        if self.is_unmarked and self.random.random() < 0.3:
            lines, self.is_unmarked = [*lines, "@ id = here"], False
        for _ in range(self.pick(0, stats=[1, 2, 3])):
            lines = [*lines, self.pick(self.counting, self.setter, self.words)]
        return under(f"{self.pick('+', '*')} {label}{self.maybe_check(0.3)}", lines + self.steps(0, 1, 1, 2))

    def menu(self):
        offers = [self.option(self.words()) for _ in range(self.pick(1, 2, 2))]
        offers += self.pick([], [], lambda: [self.choice()], shared=[[f"+> pack{self.maybe_check(0.2)}"]] * 3)
        offers += self.pick([], fallbacks=[lambda: [under(self.pick("+", "*"), self.steps(1, 2))]] * 2)
        return "\n".join(offers)

    def calling(self):
        later = self.callees[self.callees.index(self.name) + 1 :] if self.name in self.callees else self.callees
        again = [*self.callees, *self.marks]
        target = self.pick(*later or ["leaf"], recursion=again)
        arguments = [self.pick("% n = [n] + 1", "% n = [m]", "% m = [n]", "_ lit", self.setter)][: self.pick(0, 1)]
        return under(f"<-> {target}{self.maybe_check(0.3 if target in later else 0.8)}", arguments)

    def returning(self, chance=0.8):
        return f"<-{self.pick('', '', '', lambda: f' {self.target()}')}{self.maybe_check(chance)}"

    def ending(self, chance=0.8):
        return f"=== {self.pick(*TITLES)}{self.maybe_check(chance)}".replace("=  ?", "= ?")

    def mark(self):
        self.is_unmarked = False
        return "= here"

    def step(self):
        nesting = [self.menu, self.menu, lambda: under(f"? {self.check()}", self.steps(1, 2))] if self.depth < 2 else []
        return self.pick(
            *[self.setter] * 3,
            self.words,
            *nesting,
            *[self.mark] * self.is_unmarked,
            *[self.calling] * (2 if self.callees else 0),
            *[self.returning] * (self.name in self.callees),
            lambda: f"-> {self.target()}{self.maybe_check(0.7)}",
            jumps=[lambda: f"->> {self.target()}{self.maybe_check(0.8)}", self.choice],
            back=[lambda: f"<--{self.maybe_check()}"],
            endings=[self.ending],
        )

    def body(self, name, steps, head=()):
        self.name, self.is_unmarked = name, f"{name}.here" in self.marks
        steps = steps()
        if self.is_unmarked:
            steps.insert(self.random.randrange(len(steps)), self.mark())
        return under(name, [*head, *steps])

    def station(self, at):
        self.here = at
        resets = self.pick([], [], resets=[["@ states = reset"]])
        onward = self.pick(lambda: self.choice(0), lambda: f"-> {self.target()}")
        return self.body(
            self.stations[at], lambda: [*self.steps(0, 1, 2), self.menu(), *self.steps(0, 1), onward], resets
        )

    def aside(self, name, head):
        """A screen or an included station."""
        self.depth = 2 if self.random.random() < 0.9 else 0
        shown = self.pick(self.words, lambda: f"{{= {self.number()}}}", "{= 1 / ([n] - 1)}", self.step, self.step)
        station = self.body(name, lambda: [shown, *self.steps(0, 1), *self.pick([], endings=[[self.ending()]])], head)
        self.depth = 0
        return station

    def quest(self):
        declared = [
            self.pick("% n = 1", "% n = 2\n    @ max = 2"),
            self.pick("_ lit", "$ s = a", "% m = 0\n    @ max = 1"),
        ]
        stats = [under(f"% {name} = 1", ["@ min = 0", "@ max = 2"]) for name in "nm"]
        title = under('"Title", Writer', stats if "stats" in self.features else declared)
        parts = self.pick([], declarations=[[title]] * 9, stats=[[title]] * 9)
        parts += [self.station(at) for at in range(len(self.stations))]
        parts += [self.body(name, lambda: [*self.steps(1, 2), self.returning(0.1)]) for name in self.callees]
        parts += [under("leaf", [self.setter(), "<-"])] if self.callees else []
        if "shared" in self.features:
            parts.append(self.body("pack", lambda: [*self.steps(0, 0, 1), self.option("Eat"), *self.steps(0, 1)]))
        if "screens" in self.features:
            parts.append(self.aside("stats", ["@ screen = Stats"]))
        if "includes" in self.features:
            process = f"@ process = {self.pick('after', 'before', 'exclusive')}"
            parts.append(self.aside("guest", [under(f"+++{self.maybe_check()}", [process, self.pick("room*", "*")])]))
        return "\n".join([*parts, under("end", self.pick([], endings=[[self.ending(0)]] * 3)), "exit\n"])

    def rule(self):
        self.features -= {"dice"}
        target = self.pick(*self.stations, *self.marks * 2, endings=["Won", "Lost", "guest"])
        return self.pick(
            ("always", self.check()),
            ("at", f"{target}: {self.check()}"),
            ("never", target),
            ("reach", target),
            ("reach", self.check()),
            endings=[("ending", target)],
        )


long_game_writers = st.randoms(use_true_random=True).map(LongGameWriter)

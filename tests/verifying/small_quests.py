"""Small quests that are dense in all that a reduction could get wrong. Each uses only some of the features."""

from hypothesis import strategies as st

from questml.expressions.functions import CALLABLE

FEATURES = ["counters", "falling", "bounds", "visits", "back", "includes", "resets", "names", "targets", "states"]
FEATURES += ["inputs", "dice", "jumps", "division", "strings", "remainders", "sums", "last", "large", "doubling"]
FEATURES += ["fractions", "functions"]

# A text of every kind that these quests can tell apart. The first is a wrong answer.
TYPED = ("wrong", "", "red", "RED", "key", "a key", "keys", "red key", "red keys", "reds key", "reds keys", "reds")
TYPED += ("0", "1", "1.5", "2", "3", "-1", "1 x", "2 x", "!", "false", "true")


class Writer:
    def __init__(self, random):
        self.random = random
        self.features = set(random.sample(FEATURES, random.randint(2, 8)))
        self.features |= {each for each in ("dice", "jumps", "counters") if random.random() < 0.45}
        self.stations = ["start", *(f"room {number}" for number in range(1, random.randint(2, 5)))]
        self.is_winding = random.random() < 0.6
        self.here = 0

    def pick(self, *options, **by_feature):
        """One of the options, or of those of a feature that is in use. A function is called."""
        extra = [each for feature, own in by_feature.items() if feature in self.features for each in own]
        chosen = self.random.choice([*options, *extra])
        return chosen() if callable(chosen) else chosen

    def small(self):
        return self.pick("0", "1", "1", "2", "2", "3", falling=["-1", "-2"], fractions=["0.5", "1.5", "0.1", "0.3"])

    def counter(self):
        return self.pick("n", "n", "m", names=["[s] count", "a count", "b count"])

    def flag(self):
        return self.pick("has a", "has b", "lit", names=["has [s]"])

    def die(self):
        return self.pick("{random 0, 1}", "{random 1, 3}", "{random 1, 2}", bounds=["{random 0, [m] mod 2}"])

    def call(self):
        name = self.pick(*CALLABLE)
        arguments = [self.pick(self.small, "[n] mod 3", "[m] > 1", "'has'") for _ in range(CALLABLE[name].fewest)]
        return f"{{{name} {', '.join(arguments)}}}"

    def number(self):
        counter = f"[ {self.counter()}]"
        return self.pick(
            counter,
            counter,
            self.small,
            visits=[lambda: f"[qmlVisits({self.pick(*self.stations, '*', targets=['[to]'])})]"] * 3,
            dice=[self.die],
            functions=[self.call] * 2,
            division=[lambda: f"6 / ({self.number()} - {self.small()})", f"{counter} \\ 2", f"3 mod {counter}"],
            remainders=[f"{counter} mod 2", f"{counter} mod 3"],
            sums=[lambda: f"({self.number()} {self.pick('+', '-')} {self.number()})", f"-{counter}"] * 2,
            doubling=[f"{counter} * 2", f"-1 * {counter}", f"{counter} / 2", f"0.5 * {counter}"],
            strings=[lambda: f"{{if {self.check()}, {counter}, {self.small()}}}", f"'{counter}'", "[number n]"],
        )

    def check(self):
        def comparison():
            relation = self.pick("=", "<>", "<", ">", ">=", "<=")
            return f"{self.number()} {relation} {self.pick(self.small, self.small, self.number)}"

        return self.pick(
            lambda: f"[{self.flag()}]",
            lambda: f"not [{self.flag()}]",
            comparison,
            comparison,
            comparison,
            lambda: f"({self.check()} {self.pick('and', 'or', 'xor')} {self.check()})",
            counters=["[n]", comparison],
            dice=[lambda: f"{self.die()} = 1", "{random 1, 9} > 6"],
            states=["{states 'has'} = 'a, b'", "{states 'has'} = 'b, a'", "{states ''} = 'lit'"],
            strings=["[s] = 'a'", "[s] < 'b'", "[t] = 'ab'", "[n] = 'true'", "[n] = ''", "[n] < '1a'", "[t] = '1'"],
            last=[lambda: f"[qmlLastStation] = '{self.pick(*self.stations)}'", "[qmlStation] = 'room 1'"],
            inputs=[self.typed_check] * 3,
        )

    def typed_check(self):
        if "counters" in self.features:
            return self.pick("[word] = 1", "[word] > 1", "[word] <= 2", "[word]", "[word] = 'red'", "[word] = ''")
        checks = (
            "[word] = 'red'",
            "{lower [word]} = 'key'",
            "{contains [word], 'key'}",
            "{containsWord [word], 'key'}",
        )
        return self.pick(*checks, "{contains [word], 'red'}", "[copy] = 'red'")

    def setter(self):
        name, visited = self.counter(), ["[qmlStation]", "[qmlLastStation]"]
        lines = self.pick(
            lambda: f"_ {self.flag()}",
            lambda: f"_ {self.flag()} = {self.pick('false', self.check)}",
            lambda: f"% {name} = {self.pick(self.small, self.number)}",
            counters=[lambda: f"% {name} = [ {name}] + {self.pick('1', '1', '2', dice=[self.die], sums=[self.number])}"]
            * 4,
            falling=[f"% {name} = [ {name}] - 1"] * 2,
            fractions=[f"% {name} = [ {name}] + 0.5", f"% {name} = [ {name}] + 0.1"],
            doubling=[f"% {name} = [ {name}] + [ {name}]", f"% {name} = [ {name}] * 100000 + 1"],
            large=[f"% {name} = 9007199254740990", f"% {name} = [ {name}] + 4000000000000000"],
            states=["_ has a", "_ has b", "$ t = {states 'has'}"],
            strings=["$ s = a", "$ s = b", "$ t = [s]b", "$ t = [n]", "_ n", "$ n = 2"],
            names=["$ s = a", "$ s = b"],
            targets=[lambda: f"$ to = {self.pick(*self.stations, 'end', back=['back'], last=visited)}"] * 2,
            inputs=["$ copy = [word]", "$ word = red"],
        )
        if lines.startswith("%") and "bounds" in self.features:
            for bound in self.random.sample(["min", "max"], self.random.randint(0, 2)):
                lines += f"\n    @ {bound} = {self.pick(self.small, self.small, self.number)}"
        return lines

    def target(self):
        ahead = [*self.stations[self.here + 1 :] * 2, *self.stations[self.here + 1 :][:1] * 2, "end", "exit"]
        anywhere = self.stations * 2 if self.is_winding else []
        missing = ["nowhere"] if self.random.random() < 0.1 else []
        return self.pick(
            *ahead, *anywhere, *missing, back=["back"] * 3, targets=["[to]", "room [n]"], last=["[qmlLastStation]"]
        )

    def maybe_check(self, chance=0.5):
        return f" ? {self.check()}" if self.random.random() < chance else ""

    def choice(self, chance=0.5):
        setters = [self.setter() for _ in range(self.pick(0, 0, 1, 1, 2))]
        return under(f"--> {self.target()}{self.maybe_check(chance)}", [self.pick("Go", "Go [n]"), *setters])

    def chain(self):
        heads = [f"? {self.check()}" for _ in range(self.pick(1, 1, 2))] + self.pick([], ["..."])
        return "\n".join(under(head, [self.step() for _ in range(self.pick(1, 1, 2))]) for head in heads)

    def text(self):
        shown = self.pick(
            "Words.", "[n] and [m]", "[has a]", lambda: f"{{if 1, {self.number()}}}", states=["{states 'has'}"]
        )
        check = self.maybe_check(0.3)
        return (
            f"( map.png ){check}" if shown == "Words." and self.random.random() < 0.3 else under(f"---{check}", [shown])
        )

    def step(self):
        return self.pick(
            *[self.setter] * 3,
            self.choice,
            self.text,
            self.chain,
            jumps=[lambda: f"->> {self.target()}{self.maybe_check(0.85)}"] * 2,
            inputs=[lambda: under(f"==> {self.target()}", [f"@ name = {self.pick('word', 'word', 'copy')}"])],
        )

    def station(self, at):
        self.here = at
        resets = ["@ states = reset"] if "resets" in self.features and self.random.random() < 0.3 else []
        steps = [self.step() for _ in range(self.random.randint(1, 3))]
        steps += [self.choice(chance) for chance in self.pick([0], [0, 0.5], [0.2, 1], [0, 0, 1])]
        if self.random.random() < 0.3:
            self.random.shuffle(steps)
        return under(self.stations[at], resets + steps)

    def guest(self, name):
        process = f"@ process = {self.pick('after', 'before', 'after', 'exclusive')}"
        pattern = self.pick("room*", "room 1", "start", "*") + self.maybe_check(0.3)
        include = under(f"+++{self.maybe_check()}", [process, pattern])
        return under(name, [include, *(self.step() for _ in range(self.pick(1, 2)))])

    def quest(self):
        stations = [self.station(at) for at in range(len(self.stations))]
        guests = [self.guest(f"guest {n}") for n in range(self.pick(1, 2))] if "includes" in self.features else []
        return "\n".join(
            [*stations, *guests, under("end", [self.chain()] if self.random.random() < 0.3 else []), "exit\n"]
        )

    def rule(self):
        self.features -= {"dice"}
        station = self.pick(*self.stations)
        return self.pick(
            ("always", self.check()), ("at", f"{station}: {self.check()}"), ("never", station), ("reach", self.check())
        )

    def changed(self, source):
        """The source with another text, setter or check in one line."""
        lines = source.split("\n")
        at = self.random.randrange(len(lines))
        for old, new in self.random.sample(
            [("1", "2"), (" > ", " >= "), ("[n]", "[m]"), ("Words", "Noise"), ("has a", "lit")], 5
        ):
            if lines[at].startswith(" ") and old in (tail := lines[at].lstrip(" ->=")):
                lines[at] = lines[at].removesuffix(tail) + tail.replace(old, new, 1)
                break
        return "\n".join(lines) + "unused\n"


class SparseWriter(Writer):
    """Few checks and many ways to change what they test. In a dense quest, some check mostly undoes each reduction."""

    def __init__(self, random):
        super().__init__(random)
        self.features = {"counters", *random.sample(FEATURES, random.randint(1, 3))}
        self.features |= {
            each for each in ("falling", "sums", "remainders", "visits", "names") if random.random() < 0.2
        }
        self.stations = self.stations[:3]

    def small(self):
        return self.pick(super().small, "3", "4", "5")

    def counter(self):
        return self.pick("[s] count", "[s] count", "a count") if "names" in self.features else self.pick(*"nnnm")

    def change(self):
        name = self.counter()
        steps = [f"% {name} = [ {name}] + {self.pick('1', '2')}"] * 2
        return self.pick(
            *steps,
            self.setter,
            falling=[f"% {name} = [ {name}] - 1"] * 2,
            names=["$ s = a", "$ s = b", "% [s] count = 0"],
        )

    def probe(self):
        counter, tested = f"[ {self.counter()}]", f"{self.pick('=', '>', '<')} {self.small()}"
        check = self.pick(
            self.check,
            f"{self.number()} {tested}",
            falling=[f"{counter} {tested}"] * 2,
            remainders=[f"{counter} mod {self.pick(2, 3)} = {self.pick(0, 1)}"] * 2,
            sums=[f"{counter} {self.pick('+', '-')} {self.pick('[m]', self.die, '{random 0, 3}')} {tested}"] * 2,
            names=[f"{counter} {tested}"] * 2,
        )
        text = under("---", [f"{{if 1, {check} and {self.pick(self.die, '1 / ([m] - 2)')}}}"])
        leaving = f"--> end ? {check}"
        return self.pick(leaving, leaving, leaving, f"->> {self.pick(*self.stations)} ? {check}", text)

    def quest(self):
        ring = zip(self.stations, [*self.stations[1:], self.pick("start", back=["back"])], strict=True)
        steps = {station: [f"--> {onward}"] for station, onward in ring}
        for _ in range(self.random.randint(2, 5)):
            steps[self.pick(*self.stations)].append(under(f"--> {self.pick(*self.stations)}", [self.change()]))
        if self.random.random() < 0.3:
            steps[self.pick(*self.stations)].insert(0, self.change())
        if "includes" in self.features or self.random.random() < 0.2:
            steps["guest"] = [under("+++", [self.pick("*", *self.stations)])]
        for _ in range(self.pick(1, 1, 2)):
            steps[self.pick(*steps, *list(steps)[-1:])].append(self.probe())
        return "\n".join([*(under(station, own) for station, own in steps.items()), "end\n"])


def under(head, blocks):
    return "\n".join([head, *(f"    {line}" for block in blocks for line in block.split("\n"))])


def writer_for(random):
    return random.choice([Writer, SparseWriter])(random)


writers = st.randoms(use_true_random=True).map(writer_for)

"""Games of several shapes and any size. Each is right, with rules that hold, and each slip makes it wrong."""

from typing import NamedTuple


class Shape(NamedTuple):
    """A slip is a text to replace, what to put there, and the kind of the failure."""

    source: str
    rules: list[tuple[str, str]]
    slips: list[tuple[str, str, str]]


def inquiry(size):
    """A conversation: once-only questions in a call, of which every third needs another. All must be asked."""
    questions = "".join(
        f"    * Ask {n}{f' ? [knows {n - 1}]' * (n % 3 == 2)}\n"
        f"        _ knows {n}\n        % clues += 1\n        % trust += {n % 5 - 2}\n        -> topics\n"
        for n in range(size)
    )
    source = f"""start
    % clues = 0
    % trust = 0
    -> hall
hall
    + Talk
        <-> witness
        -> hall
    + Accuse ? [clues] = {size}
        -> trial
witness
    = topics
{questions}    + Leave
    <-
trial
    === Solved ? [trust] > 0
    === Doubted
notes
    @ screen = Notes
    Each clue is worth {{= 100 \\ ({size + 1} - [clues])}}.
"""
    rules = [("always", f"[clues] <= {size}"), ("never", "[knows 2] and not [knows 1]"), ("at", "trial: [knows 0]")]
    slips = [("* Ask 0\n", "+ Ask 0\n", "rule"), (f"\\ ({size + 1}", f"\\ ({size}", "error")]
    return Shape(source, rules, [*slips, (f"[clues] = {size}", f"[clues] = {size + 1}", "trap")])


def season(size):
    """A day counter that runs towards a deadline, with work, study and a fight that is settled by jumps."""
    source = f"""start
    % day = 1
    % skill = 0
    % gold = 0
    % fame = 0
    -> morning
morning
    ->> fair ? [day] > {size}
    + Study
        % skill += {{random 1, 2}}
    + Work
        % gold += 3
    + Fight ? [gold] >= 2
        % gold -= 2
        % foe = 5
        <-> bout
    % day += 1
    -> morning
bout
    % foe -= {{random 2, 3}}
    -> bout ? [foe] > 0
    % fame += 1
    <-
fair
    === Champion ? [fame] * 2 >= {size} and [skill] > 0
    === Scholar ? [skill] > [gold]
    === Farmer
"""
    rules = [("always", "[gold] >= 0"), ("always", f"[skill] <= {2 * size}"), ("reach", "Champion")]
    slips = [("[gold] >= 2", "[gold] >= 1", "rule"), ("    -> bout ? [foe] > 0", "    -> bout ? [foe] <> 0", "error")]
    return Shape(source, rules, slips)


def market(size):
    """A shop in which nothing is gained by trade, and a toll for which one must work."""
    trades = "".join(
        f"    --> shop ? [gold] >= {n + 2}\n        Buy {n}\n        % gold -= {n + 2}\n        % ware {n} += 1\n"
        f"    --> shop ? [ware {n}] > 0\n        Sell {n}\n        % gold += {n + 1}\n        % ware {n} -= 1\n"
        for n in range(size)
    )
    source = f"""start
    % gold = {5 * size}
    ->> shop
shop
{trades}    --> docks
docks
    --> docks
        Work
        % wages += 1
    --> ship ? [wages] + [gold] >= {6 * size}
ship
"""
    rules = [("always", f"[gold] <= {5 * size}"), ("always", "[ware 0] >= 0")]
    return Shape(source, rules, [("% gold += 1\n", "% gold += 3\n", "rule"), ("% wages += 1", "% wages += 0", "trap")])


def castle(size):
    """A row of rooms to walk up and down. The key of each door lies two rooms back, and is found by looking."""
    rooms = []
    for n in range(size):
        lines = [f"room {n}", f"--> room {n} ? not [key {n + 2}] and [visits(room {n})] > 0", f"    _ key {n + 2}"]
        lines += [f"--> room {n}", "    Ring the bell", f"    _ bell {n} = not [bell {n}]"]
        lines += [f"--> room {n - 1}"] * (n > 0) + [f"--> room {n + 1}{f' ? [key {n + 1}]' * (n > 0)}"]
        rooms.append("\n    ".join(lines))
    bells = " and ".join(f"[bell {n}]" for n in range(size))
    source = "\n".join(["start\n    ->> room 0", *rooms, f"room {size}\n    ->> choir ? {bells}\nchoir\n"])
    rules = [("at", f"room {size}: [key 2]"), ("reach", "choir")]
    return Shape(source, rules, [(f"    --> room {size - 2}\n    --> room {size} ", f"    --> room {size} ", "trap")])


SHAPES = [inquiry, season, market, castle]

"""Made-up stories of any size. `python benchmarks/stories.py ql 1000` prints one.

The maze is the same story in QL and in ink. Each room counts the turn, adds a die to the gold, shows forty words and
two values, and has three doors: a plain one, one that sets a flag, and one behind a check. It ends after 200 turns.
"""

import random
import sys
from collections.abc import Iterator
from string import Template

FLAG_COUNT = 50
WORDS = ("salt", "mast", "gull", "tide", "keel", "fog", "brine", "cove", "net", "quay", "storm", "reef", "sail")

QL_HEAD = '"Maze", Anonymous\n\nstart\n    ->> room 0\n\nexit\n    ---\n        Daylight.\n'
QL_ROOM = Template("""room $room
    % turns = [turns] + 1
    % gold = [gold] + {random 1, 6}
    ? [turns] > 200
        ->> exit
    ...
        ---
            $prose.
            That makes [gold] gold in [turns] turns.
        --> room $next
            Go ahead
        --> room $left
            Pull the cord
            _ flag $raised
        --> room $right ? [flag $needed] or [gold] > $toll
            Pass the toll
""")

INK_HEAD = "".join(f"VAR flag{flag} = false\n" for flag in range(FLAG_COUNT))
INK_HEAD += "VAR turns = 0\nVAR gold = 0\n-> room0\n=== exit ===\nDaylight.\n-> END"
INK_ROOM = Template("""=== room$room ===
~ turns = turns + 1
~ gold = gold + RANDOM(1, 6)
{turns > 200: -> exit}
$prose. That makes {gold} gold in {turns} turns.
+ [Go ahead] -> room$next
+ [Pull the cord]
    ~ flag$raised = true
    -> room$left
+ {flag$needed or gold > $toll} [Pass the toll] -> room$right""")


def _rooms(count: int) -> Iterator[dict[str, object]]:
    chance = random.Random(1)
    ranges = {"left": count, "right": count, "raised": FLAG_COUNT, "needed": FLAG_COUNT, "toll": 400}
    for room in range(count):
        drawn = {name: chance.randrange(size) for name, size in ranges.items()}
        yield {"room": room, "next": (room + 1) % count, "prose": " ".join(chance.choices(WORDS, k=40)), **drawn}


def maze_in_ql(rooms: int) -> str:
    return "\n".join([QL_HEAD, *map(QL_ROOM.substitute, _rooms(rooms))])


def maze_in_ink(rooms: int) -> str:
    return "\n".join([INK_HEAD, *map(INK_ROOM.substitute, _rooms(rooms)), ""])


LONG_ROOM = Template("""room $room
    $prose. {first New.|Known.}

    = topics
    * Pull the cord
        _ flag $raised
        -> topics
    * Pay the toll ? [flag $needed]
        @ needs = [gold] > $toll
        % gold -= 1
        -> topics
    + Go ahead
        % gold += {random 1, 6}
        -> $onward
""")


def long_game(rooms: int, chapters: int = 10) -> dict[str, str]:
    """Rooms in a row, with prose, marks and options, by the name of each chapter's file."""
    size = rooms // chapters
    files = {f"part{number}.ql": "" for number in range(chapters)}
    files["part0.ql"] = '"Long", Anonymous\n    % gold = 0\n\nstart\n    -> room 0\n\nexit\n    === Daylight\n\n'
    for number, room in enumerate(_rooms(size * chapters)):
        chapter = "" if (number + 1) % size else f"part{(number + 1) // size}:"
        onward = f"{chapter}room {number + 1}" if room["next"] else "part0:exit"
        files[f"part{number // size}.ql"] += LONG_ROOM.substitute(room, onward=onward) + "\n"
    return files


STATS = ("nerve", "grace", "cunning", "kindness", "renown")


def stats_game(chapters: int) -> str:
    """Scenes that are passed once. Each way on trades one stat for another and is remembered; some lead aside first."""
    chance, lines = random.Random(1), ["start"]
    for stat in STATS:
        lines += [f"    % {stat} = 50", "        @ min = 0", "        @ max = 100"]
    lines += ["    % purse = 20", "    ->> scene 0"]
    for scene in range(scenes := 6 * chapters):
        lines += [f"scene {scene}", "    ---", f"        {' '.join(chance.choices(WORDS, k=30))}. [purse] coins."]
        if scene:
            lines += [f"    --- ? [took {chance.randrange(scene)} {chance.randrange(3)}]", "        They remember."]
        for way in range(3):
            up, down = chance.sample(STATS, 2)
            check = f" ? [{down}] >= {chance.randint(30, 60)}" if way == 2 else ""
            lines += [f"    --> {'aside' if way == 1 and scene % 3 == 0 else 'scene'} {scene + 1}{check}"]
            lines += [f"        Way {way}", f"        _ took {scene} {way}"]
            lines += [
                f"        % {stat} = [{stat}] {sign} {chance.randint(2, 9)}" for stat, sign in ((up, "+"), (down, "-"))
            ]
        if scene % 3 == 0:
            lines += [f"aside {scene + 1}", "    % purse = [purse] + {random 1, 6}", f"    --> scene {scene + 1}"]
            lines += [f"    --> aside {scene + 1} ? [purse] >= 9", "        Gamble", "        % purse = [purse] - 9"]
    return "\n".join([*lines, f"scene {scenes}", "    --> exit", "exit", ""])


def school_year(days: int) -> str:
    """One menu, day after day. A lesson closes a tenth of the gap to 100, so no two have the same effect."""
    lines = ["start", "    = morning", "    % day += 1", f"    -> report ? [day] > {days}"]
    for stat, other in zip(STATS, (*STATS[1:], STATS[0]), strict=True):
        lines += [f"    + Study {stat} ? [weariness] < 6", f"        % {stat} += (100 - [{stat}]) \\ 10"]
        lines += [f"        % {other} -= [{other}] \\ 20", "        % weariness += 1", "        <-> evening"]
    lines += ["    + Rest", "        % weariness = 0", "    -> morning", "evening"]
    for friend in WORDS:
        lines += [f"    * Call on {friend} ? [day] mod 3 = {len(friend) % 3}", f"        _ knows {friend}"]
    return "\n".join([*lines, "    + Sleep", "    <-", "report", "    + Leave", "    ===", ""])


def many_choices(count: int) -> str:
    """One station with this many choices, each with its own check and setter."""
    choice = "    --> start ? not [door {0}]\n        Open door {0}\n        _ door {0}\n"
    return "start\n    --> exit\n" + "".join(map(choice.format, range(count))) + "exit\n"


def many_includes(count: int) -> str:
    """This many includes, which all fire at the start."""
    include = "voice {0}\n    +++\n        *\n    ---\n        Voice {0} calls.\n"
    return "start\n    --> exit\nexit\n" + "".join(map(include.format, range(count)))


STORIES = {
    "ql": maze_in_ql,
    "ink": maze_in_ink,
    "stats": stats_game,
    "school": school_year,
    "choices": many_choices,
    "includes": many_includes,
}

if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in STORIES or not sys.argv[2].isdecimal():
        sys.exit(f"usage: stories.py {'|'.join(STORIES)} SIZE")
    print(STORIES[sys.argv[1]](int(sys.argv[2])), end="")

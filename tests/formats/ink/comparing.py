"""Playing a story beside inkjs, move for move."""

import json
import subprocess
from pathlib import Path

import questml
from questml.diagnostics import Source
from questml.formats import read_document, write_document
from questml.walks.endings import dead_end

ORACLE = Path(__file__).with_name("oracle.cjs")


def played_by_inkjs(sources, walks=4, turns=12):
    stories = json.dumps([{"source": source, "walks": walks, "turns": turns} for source in sources])
    result = subprocess.run(["node", ORACLE], input=stories, capture_output=True, encoding="utf-8", check=True)
    return json.loads(result.stdout)


def as_ql(source):
    return write_document(read_document(Source(source), "ink"), "ql").text


def difference(quest, games):
    """The first scene that is not as in inkjs, or None."""
    for recorded in games:
        game, moves = None, []
        for theirs in recorded:
            has_run_out = any("ran out of content" in each or "end of content" in each for each in theirs["errors"])
            if theirs["errors"] and not has_run_out:
                break
            try:
                if game is None:
                    game = questml.Game(quest, seed=1)
                else:
                    game.choose(moves[-1])
            except questml.TurnError as error:
                return f"after {moves}: {error}\ninkjs: {theirs}"
            scene = game.scene
            ours = {
                "lines": [line for line in scene.text.split("\n") if line],
                "labels": [each.label for each in scene.choices],
                "tags": list(scene.tags),
                "tags of labels": [list(each.tags) for each in scene.choices],
                "has run out": dead_end(scene) is not None,
            }
            expected = {
                "lines": [line for line in theirs["text"].split("\n") if line],
                "labels": [" ".join(filter(None, each.split(" "))) or "Continue" for each in theirs["labels"]],
                "tags": theirs["tags"],
                "tags of labels": theirs["labelTags"],
                "has run out": has_run_out,
            }
            if ours != expected:
                return f"after {moves}:\n" + "\n".join(
                    f"questml: {ours[key]}\ninkjs:   {expected[key]}" for key in ours if ours[key] != expected[key]
                )
            moves.append((theirs["move"] or 0) + 1)
    return None

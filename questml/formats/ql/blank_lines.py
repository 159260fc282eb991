"""The blank lines of written QL. One that leads to prose starts a paragraph, so each depends on the lines after it.

A writer ends lines with these characters, which no XML holds, and `settled` decides once all lines are known.
"""

PROSE, SILENT, LATER_BRANCH = "\5", "\6", "\16"
# Whole lines: a blank one that is only for the eye, and the start of a paragraph.
GAP, PARAGRAPH = "\7", "\10"


def settled(lines: list[str]) -> list[str]:
    done: list[str] = []  # From the last line to the first.
    leads_to_prose, paragraph_depth = False, 0
    for line in reversed(lines):
        words, kind = line[:-1], line[-1:]
        if kind == GAP:
            done += [] if leads_to_prose else [""]
        elif kind == PARAGRAPH:
            done.append("" if leads_to_prose else f"{words}<paragraph/>")
            paragraph_depth = len(words)
        elif (
            kind == LATER_BRANCH
            and leads_to_prose
            and not done[-1]
            and paragraph_depth > len(words) - len(words.lstrip())
        ):
            done.insert(-1, words)  # A blank line above it reads as one below it, and looks better.
            paragraph_depth = 0  # Above an earlier, empty branch, it would belong to that.
        elif kind in (SILENT, LATER_BRANCH):
            done.append(words)
        else:
            leads_to_prose = kind == PROSE
            done.append(words if leads_to_prose else line)
    return done[::-1]

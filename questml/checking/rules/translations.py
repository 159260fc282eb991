"""The faults in a quest's PO files."""

from collections.abc import Iterator

from questml.checking.context import CheckContext, Finding
from questml.diagnostics import Location, ReadError, brief
from questml.files.translations import catalog_files


def translation(context: CheckContext) -> Iterator[Finding]:
    quest = context.quest
    try:
        tags = sorted(catalog_files(quest.main.source.path)) if quest.main.source.path else []
    except ReadError as error:
        tags = []
        yield Finding(Location(quest.main.source), error.message)
    for tag in tags:
        try:
            yield from _findings_in(context, tag)
        except ReadError as error:
            yield Finding(error.location or Location(quest.main.source), error.message)


def _findings_in(context: CheckContext, tag: str) -> Iterator[Finding]:
    from questml.translating.answering import lost_answers
    from questml.translating.opening import binding_of

    binding = binding_of(context.quest, tag)
    catalog = binding.catalog
    yield from (Finding(each.location, each.message) for each in binding.findings if each.location)
    yield from (Finding(each.location, each.message) for each in lost_answers(binding))
    used = {id(catalog.find(unit)) for unit in binding.inventory.units}
    stale = [each for each in catalog.entries.values() if each.msgstr and not each.obsolete and id(each) not in used]
    if stale:
        others = f", nor {len(stale) - 1:,} more that this file translates" if stale[1:] else ""
        text = f'"{brief(stale[0].msgid, 50)}"' + (f' at "{brief(stale[0].msgctxt)}"' if stale[0].msgctxt else "")
        message = f"the quest does not have {text}{others}; questml translate follows the edits"
        yield Finding(catalog.locate(stale[0]), message)

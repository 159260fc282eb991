"""The answer to each request. They run in threads, on the documents as they were when the request came."""

import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

from lsprotocol import types

from questml.diagnostics import Diagnostic, counted
from questml.editing import outline
from questml.editing.completion import complete
from questml.editing.describing import describe
from questml.editing.fixes import fixes
from questml.editing.renaming import KINDS, Renamer
from questml.editing.sections import SectionedText
from questml.editing.symbols import Occurrence, Symbol, SymbolIndex
from questml.editing.workspace import Workspace
from questml.expressions.values import name_key
from questml.lsp.documents import OpenDocuments

PLAY_FROM_HERE = "questml.playFromHere"
LEGEND = types.SemanticTokensLegend(list(get_args(outline.Colour)), ["definition"])

_MOST_SUGGESTIONS = 200
_SYMBOL_KINDS = {
    "station": types.SymbolKind.Class,
    "mark": types.SymbolKind.EnumMember,
    "variable": types.SymbolKind.Variable,
}
_ITEM_KINDS = {
    "station": types.CompletionItemKind.Class,
    "mark": types.CompletionItemKind.EnumMember,
    "variable": types.CompletionItemKind.Variable,
    "function": types.CompletionItemKind.Function,
    "attribute": types.CompletionItemKind.Property,
    "keyword": types.CompletionItemKind.Keyword,
    "class": types.CompletionItemKind.Color,
}


class EditorRequest:
    """`params` are the protocol's. `warnings` are shown to the writer afterwards."""

    def __init__(self, workspace: Workspace, documents: OpenDocuments, params: Any) -> None:
        self.workspace = workspace
        self.documents = documents
        self.params = params
        self.warnings: list[Diagnostic] = []

    @property
    def path(self) -> Path:
        return self.documents.path(self.params.text_document.uri)

    @cached_property
    def file(self) -> SectionedText:
        return self.workspace.file(self.path)

    @cached_property
    def index(self) -> SymbolIndex:
        return self.workspace.index(self.path)

    @property
    def offset(self) -> int:
        return self.documents.offset(self.file, self.params.position)

    @property
    def named(self) -> Occurrence | None:
        return self.index.at(self.path, self.offset)

    def range(self, start: int, end: int) -> types.Range:
        return self.documents.range(self.file, start, end)

    def locations(self, occurrences: list[Occurrence]) -> list[types.Location]:
        return [self.documents.location(each.file, each.start, each.end) for each in occurrences]


def completion(request: EditorRequest) -> types.CompletionList:
    """Of very many, only the first that fit are sent, and the editor asks again after the next key."""
    start, suggestions = complete(request.index, request.file, request.offset)
    typed = request.range(start, request.offset)
    if is_incomplete := len(suggestions) > _MOST_SUGGESTIONS:
        words = name_key(request.file.text[start : request.offset])
        wanted = _with_letters(words)
        suggestions = [each for each in suggestions if wanted.match(name_key(each.text))]
        suggestions = sorted(suggestions, key=lambda each: words not in name_key(each.text))[:_MOST_SUGGESTIONS]
    items = [
        types.CompletionItem(
            text,
            kind=_ITEM_KINDS[sort],
            detail=detail or None,
            sort_text=f"{rank:06}",
            text_edit=types.TextEdit(typed, text),
        )
        for rank, (text, sort, detail) in enumerate(suggestions)
    ]
    return types.CompletionList(is_incomplete, items)


def _with_letters(key: str) -> re.Pattern[str]:
    """Matches a text that has these letters in their order."""
    return re.compile("".join(f"[^{re.escape(each)}]*+{re.escape(each)}" for each in key))


def hover(request: EditorRequest) -> types.Hover | None:
    named, opened = request.named, request.workspace.last_opened(request.index.first)
    if not named or not (lines := describe(request.index, named, opened.quest if opened else None)):
        return None
    words = types.MarkupContent(types.MarkupKind.PlainText, "\n\n".join(lines))
    return types.Hover(words, request.range(named.start, named.end))


def definition(request: EditorRequest) -> list[types.Location]:
    """For a variable of QL or QML, each setter, of which a declaration is the first."""
    named = request.named
    if named and named.symbol.kind == "chapter" and named.symbol.file:
        return [request.documents.location(request.workspace.file(named.symbol.file), 0, 0)]
    return request.locations(request.index.definitions(named.symbol)) if named else []


def references(request: EditorRequest) -> list[types.Location]:
    found = request.index.of(named.symbol) if (named := request.named) else []
    with_definition = request.params.context.include_declaration
    return request.locations([each for each in found if with_definition or each.role != "defines"])


def highlights(request: EditorRequest) -> list[types.DocumentHighlight]:
    kinds, named = types.DocumentHighlightKind, request.named
    return [
        types.DocumentHighlight(request.range(each.start, each.end), kinds.Write if each.is_definition else kinds.Read)
        for each in request.index.in_file(request.path)
        if named and each.symbol == named.symbol
    ]


def document_symbols(request: EditorRequest) -> list[types.DocumentSymbol]:
    def symbol(heading: outline.Heading) -> types.DocumentSymbol:
        return types.DocumentSymbol(
            heading.name,
            _SYMBOL_KINDS[heading.kind],
            request.range(*heading.extent),
            request.range(heading.start, heading.end),
            detail=counted(heading.words, "word") if heading.kind == "station" else None,
            children=list(map(symbol, heading.marks)),
        )

    return list(map(symbol, outline.headings(request.file)))


def workspace_symbols(request: EditorRequest) -> list[types.SymbolInformation]:
    """Those of the quests that have an open file, with the letters of the query in their order."""
    wanted, found = _with_letters(name_key(request.params.query)), {}
    for index in dict.fromkeys(map(request.workspace.index, request.documents.texts)):
        for file in index.chapters:
            for shift, each in file.definitions:
                key = (each.kind, each.key, each.station, index.first if each.kind == "variable" else file.path)
                if each.kind in KINDS and key not in found and wanted.match(name_key(each.key)):
                    where = request.documents.location(file, shift + each.start, shift + each.end)
                    holder = each.station or file.path.name
                    found[key] = types.SymbolInformation(
                        where, each.name, _SYMBOL_KINDS[each.kind], container_name=holder
                    )
    return list(found.values())


def folding_ranges(request: EditorRequest) -> list[types.FoldingRange]:
    spans = (request.range(*each) for each in outline.folds(request.file))
    return [types.FoldingRange(each.start.line, each.end.line) for each in spans]


def semantic_tokens(request: EditorRequest) -> types.SemanticTokens:
    numbers, last = [], types.Position(0, 0)
    for each in outline.colours(request.index, request.file):
        start, end = (request.documents.position(request.file, at) for at in each[:2])
        numbers += [start.line - last.line, start.character - (last.character if start.line == last.line else 0)]
        numbers += [end.character - start.character, LEGEND.token_types.index(each.colour), int(each.is_definition)]
        last = start
    return types.SemanticTokens(numbers)


def word_counts(request: EditorRequest) -> list[types.InlayHint]:
    """After each station's id; and after the first line, those of the file and of the quest."""
    file, shown = request.file, request.params.range
    stations = [each for each in outline.headings(file) if each.kind == "station"]
    hints = [(file.end_of_line(each.end), counted(each.words, "word")) for each in stations]
    if stations:
        own, *others = (
            sum(each.words for each in chapter.summaries.values())
            for chapter in (file, *(each for each in request.index.chapters if each.path != file.path))
        )
        total = f" (file: {counted(own, 'word')}" + f", quest: {own + sum(others):,}" * bool(others) + ")"
        hints.insert(int(hints[0][0] == file.end_of_line(0)), (file.end_of_line(0), total))
    placed = ((request.documents.position(file, offset), label) for offset, label in hints)
    return [
        types.InlayHint(at, label, padding_left=True)
        for at, label in placed
        if shown.start.line <= at.line <= shown.end.line
    ]


def code_lenses(request: EditorRequest) -> list[types.CodeLens]:
    """The command gets the first file, the target, this file, and the line counted from 1."""
    lenses, index = [], request.index
    for each in (each for each in outline.headings(request.file) if each.kind == "station"):
        where = request.range(each.start, each.end)
        target = index.target(Symbol("station", each.name, request.path), each.name)
        arguments = [str(index.first), target, str(request.path), where.start.line + 1]
        lenses.append(types.CodeLens(where, types.Command("Play from here", PLAY_FROM_HERE, arguments=arguments)))
    return lenses


def code_actions(request: EditorRequest) -> list[types.CodeAction]:
    actions, documents = [], request.documents
    for finding in (each for each in request.params.context.diagnostics if each.source == "questml"):
        start, end = (documents.offset(request.file, at) for at in (finding.range.start, finding.range.end))
        for title, file, edits in fixes(request.index, request.file, start, end, finding.message, finding.code):
            change = documents.workspace_edit([(file, edits)])
            actions.append(types.CodeAction(title, types.CodeActionKind.QuickFix, [finding], edit=change))
    return actions


def prepare_rename(request: EditorRequest) -> types.PrepareRenamePlaceholder | None:
    if (named := request.named) and named.symbol.kind in KINDS and named.role != "was":
        return types.PrepareRenamePlaceholder(request.range(named.start, named.end), named.name)
    return None


def rename(request: EditorRequest) -> types.WorkspaceEdit | None:
    renamer = Renamer(request.workspace.first_file(request.path))
    if not (named := renamer.index.at(request.path, request.offset)):
        return None
    renaming = renamer.plan(named.symbol, request.params.new_name)
    request.warnings += renaming.warnings
    return request.documents.workspace_edit(renaming.edits.items())


def first_file(request: EditorRequest) -> str:
    """The path, for `{"uri": …}` or `{"textDocument": {"uri": …}}`."""
    uri = getattr(request.params, "textDocument", request.params).uri
    return str(request.workspace.first_file(request.documents.path(uri)))


# By method, with the options that the client is told.
ANSWERS: dict[str, tuple[Callable[[EditorRequest], object], object]] = {
    types.TEXT_DOCUMENT_COMPLETION: (completion, types.CompletionOptions(trigger_characters=[*'[{@("<:. '])),
    types.TEXT_DOCUMENT_HOVER: (hover, None),
    types.TEXT_DOCUMENT_DEFINITION: (definition, None),
    types.TEXT_DOCUMENT_REFERENCES: (references, None),
    types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT: (highlights, None),
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: (document_symbols, None),
    types.WORKSPACE_SYMBOL: (workspace_symbols, None),
    types.TEXT_DOCUMENT_FOLDING_RANGE: (folding_ranges, None),
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: (semantic_tokens, LEGEND),
    types.TEXT_DOCUMENT_INLAY_HINT: (word_counts, None),
    types.TEXT_DOCUMENT_CODE_ACTION: (code_actions, types.CodeActionOptions([types.CodeActionKind.QuickFix])),
    types.TEXT_DOCUMENT_PREPARE_RENAME: (prepare_rename, None),
    types.TEXT_DOCUMENT_RENAME: (rename, None),
    "questml/firstFile": (first_file, None),
}
# What editors ask about a whole file after each key. Diagnostics, and what the writer waits for, go first.
UNASKED = (
    types.TEXT_DOCUMENT_CODE_LENS,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL,
    types.TEXT_DOCUMENT_FOLDING_RANGE,
    types.TEXT_DOCUMENT_INLAY_HINT,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL,
)

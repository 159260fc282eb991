"""An embedded XML or HTML file as a tree of harmless elements."""

import re
from collections.abc import Callable

from lxml import etree

from questml.formats.document import Element
from questml.web.publishing.addresses import safe_link

_KEPT = re.compile(
    "a|abbr|b|blockquote|br|caption|center|cite|code|col|colgroup|dd|del|div|dl|dt|em|figcaption|figure|h[1-6]|hr|i|img"
    "|ins|kbd|li|mark|ol|p|pre|q|s|small|span|strong|sub|sup|table|tbody|td|tfoot|th|thead|tr|tt|u|ul"
)
_DROPPED = ("script", "style", "head", "title", "template", "noscript", "iframe", "object", "svg", "comment")
_FROM_QML = {
    "break": "br",
    "emphasis": "em",
    "display": "code",
    "poem": "pre",
    "text": "p",
    "image": "img",
    "link": "a",
}
_ATTRIBUTES = (
    "class",
    "style",
    "title",
    "lang",
    "colspan",
    "rowspan",
    "scope",
    "align",
    "border",
    "width",
    "height",
    "start",
)
_DECLARATION = re.compile(r"\s*<\?xml[^>]*>")


def embedded_tree(text: str, image_source: Callable[[str], str], note_style: Callable[[str], None]) -> list[object]:
    """Any other element gives way to what it holds. Comments, scripts and handlers are left out."""

    def converted(element: Element) -> list[object]:
        name = element.tag.rpartition("}")[2].lower() if isinstance(element.tag, str) else "comment"
        if name in _DROPPED or _is_unseen(element, name):
            return []
        inside: list[object] = [element.text]
        for child in element:
            inside += [*converted(child), child.tail]
        inside = [each for each in inside if each]
        tag = _FROM_QML.get(name, name)
        return [[tag, attributes(element, tag), *inside]] if _KEPT.fullmatch(tag) else inside

    def attributes(element: Element, tag: str) -> dict[str, str]:
        kept = {name: value for name in _ATTRIBUTES if (value := element.get(name))}
        note_style(kept.get("style", ""))
        if tag == "img":
            kept["alt"] = element.get("alt") or element.get("text", "")
            kept["src"] = image_source(element.get("src") or element.get("source", ""))
        elif tag == "a" and (address := safe_link(element.get("href") or element.get("to", ""))):
            kept |= {"href": address, "target": "_blank", "rel": "noopener noreferrer"}
        return kept

    root = _parsed(text)
    return ["div", {}, *([] if root is None else converted(root))]


def _is_unseen(element: Element, name: str) -> bool:
    """HTML's `link` names a style sheet or the like, whereas QML's has a `to`."""
    return "hidden" in element.attrib or (name == "link" and "href" in element.attrib)


def _parsed(text: str) -> Element | None:
    declaration = _DECLARATION.match(text)
    data = text[declaration.end() if declaration else 0 :].encode(errors="replace")
    try:
        return etree.fromstring(data, etree.XMLParser(resolve_entities="internal", load_dtd=False, no_network=True))
    except etree.XMLSyntaxError:
        return etree.fromstring(data, etree.HTMLParser(encoding="utf-8")) if data.strip() else None

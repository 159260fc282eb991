"""An SVG file as it goes into the page. It is only ever shown as an image, where it can run and fetch nothing."""

import re

from lxml import etree

_VIEW_BOX = re.compile(r"\s*[^\s,]+[\s,]+[^\s,]+[\s,]+([0-9.]+)[\s,]+([0-9.]+)\s*")


def prepared_svg(data: bytes) -> bytes:
    """Without its comments, and with a size, as areas count in its pixels. What is not XML is left to the browser."""
    parser = etree.XMLParser(remove_comments=True, resolve_entities="internal", load_dtd=False, no_network=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        return data
    has_size = any(not root.get(name, "100%").endswith("%") for name in ("width", "height"))
    if not has_size and (box := _VIEW_BOX.fullmatch(root.get("viewBox", ""))):
        root.set("width", box[1])
        root.set("height", box[2])
    return etree.tostring(root, encoding="utf-8")

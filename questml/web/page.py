"""One self-contained page from an HTML template, style sheets, JavaScript modules and data.

The page's content security policy names its one script and its one style sheet by hash, so nothing else runs, and
`style` attributes in the HTML are ignored. A script can still set `element.style`.
"""

import base64
import hashlib
import html
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from rcssmin import cssmin  # type: ignore[import-untyped]

from questml.web.minifying import minified

_FIELD = re.compile(r"\{\{(\w+)\}\}")
_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)
_SURROGATE = re.compile("[\ud800-\udfff]")


class Html(str):
    """Markup that goes into a page as it is. Whoever makes one has escaped the text in it."""


def assemble_page(
    template: Path,
    *,
    styles: Iterable[Path],
    script: Path,
    data: object,
    fields: Mapping[str, str],
    allow: Mapping[str, Iterable[str]] | None = None,
    without: Iterable[Path] = (),
) -> str:
    """Fill the template's `{{name}}` marks from `fields`, escaping all but `Html`.

    `{{head}}` becomes the policy and the styles. `{{scripts}}` becomes `data`, as JSON in the element with the id
    `data`, and the module `script` with all that it imports. `allow` adds to the policy: `{"img-src": ["data:"]}`.
    `without` are modules to leave out, because this data never lets the script come to their names.
    """
    css = cssmin("\n".join(map(_read, styles)))
    code = minified("\n".join(_modules(script.resolve(), {path.resolve() for path in without})))
    policy = {
        "default-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'none'"],
        "script-src": [_hash(code)],
        "style-src": [_hash(css)],
        **(allow or {}),
    }
    directives = "; ".join(f"{name} {' '.join(sources)}" for name, sources in policy.items())
    filled = {
        **{name: value if isinstance(value, Html) else html.escape(value) for name, value in fields.items()},
        "head": f'<meta http-equiv="Content-Security-Policy" content="{html.escape(directives)}">\n'
        f"<style>{css}</style>",
        "scripts": f'<script type="application/json" id="data">{_json(data)}</script>\n'
        f'<script type="module">{code}</script>',
    }
    return _SURROGATE.sub("\ufffd", _FIELD.sub(lambda mark: filled[mark[1]], _read(template)))


def _modules(path: Path, seen: set[Path]) -> list[str]:
    """A module after those that it imports, without `import` and `export`: their top-level names must differ."""
    if path in seen:
        return []
    seen.add(path)
    code = _read(path)
    imported = [each for name in _IMPORT.findall(code) for each in _modules((path.parent / name).resolve(), seen)]
    return [*imported, _EXPORT.sub("", _IMPORT.sub("", code))]


def _json(data: object) -> str:
    """Without a `<`, no text can end the element that holds it."""
    return json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":")).replace("<", "\\u003c")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")

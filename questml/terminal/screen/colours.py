"""The player's styles, and those that a terminal can take from a quest's CSS without harm to reading."""

import colorsys
import re
from functools import lru_cache

from prompt_toolkit.styles import Style
from prompt_toolkit.styles.named_colors import NAMED_COLORS

# Only the terminal's own colours, which suit its background whatever that is. None carries a meaning alone.
STYLE = Style.from_dict(
    {
        "faint": "dim",
        "title": "bold",
        "accent": "ansicyan",
        "option-marker": "ansicyan bold",
        "chosen": "ansicyan bold",
        "emphasis": "italic",
        "strong": "bold",
        "display": "reverse",
        "poem": "italic",
        "link": "underline",
        "inline": "ansicyan underline",
        "key": "bold",
        "changed": "ansigreen bold",
        "note": "ansigreen",
        "warning": "ansiyellow bold",
        "error": "ansired bold",
        "completion-menu": "noinherit reverse",
        "completion-menu.completion.current": "noinherit bold",
    }
)

Colour = tuple[float, float, float]

_NAMED = {name.lower(): code for name, code in NAMED_COLORS.items()}
_COLOUR = re.compile(r"#[0-9a-f]{6}\b|#[0-9a-f]{3}\b|rgba?\(\s*(\d{1,3})[\s,]+(\d{1,3})[\s,]+(\d{1,3})|[a-z]+")
_WORDS = {
    "font-weight": {"bold": "bold|[6-9]00", "nobold": "normal|lighter|[1-4]00"},
    "font-style": {"italic": "italic|oblique", "noitalic": "normal"},
    "font": {"bold": "bold", "italic": "italic|oblique"},
    "text-decoration": {"underline": "underline", "strike": "line-through"},
}
# WCAG's contrast for text, and the luminances whose contrast with both black and white is at least 3.5.
_READABLE_CONTRAST = 4.5
_DARKEST, _LIGHTEST = 0.125, 0.25


@lru_cache(maxsize=256)
def style_of_css(css: str) -> str:
    declared = (declaration.partition(":") for declaration in css.lower().split(";"))
    properties = {name.strip(): re.sub(r"url\([^)]*\)?", "", value) for name, _, value in declared}
    words = [
        word
        for name, patterns in _WORDS.items()
        for word, pattern in patterns.items()
        if re.search(pattern, properties.get(name, ""))
    ]
    ink = _colour(properties.get("color", ""))
    paper = _colour(properties.get("background-color") or properties.get("background", ""))
    if ink and paper and _contrast(ink, paper) >= _READABLE_CONTRAST:
        words += [f"fg:{_code(ink)}", f"bg:{_code(paper)}"]
    elif ink and max(ink) - min(ink) > 0.15:  # A grey was chosen for a background that the terminal may not have.
        words.append(f"fg:{_code(_readable_anywhere(ink))}")
    return " ".join(words)


def _colour(value: str) -> Colour | None:
    for found in _COLOUR.finditer(value):
        code = _NAMED.get(found[0], found[0])
        if found[1] or code.startswith("#"):
            digits = code[1:] if len(code) == 7 else "".join(digit * 2 for digit in code[1:])
            channels = map(int, found.groups()) if found[1] else bytes.fromhex(digits)
            red, green, blue = (min(channel, 255) / 255 for channel in channels)
            return red, green, blue
    return None


def _readable_anywhere(colour: Colour) -> Colour:
    """The same hue, lightened or darkened until it shows on a dark and on a light background."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*colour)
    while not _DARKEST <= (luminance := _luminance(colour)) <= _LIGHTEST:
        lightness += 0.005 if luminance < _DARKEST else -0.005
        colour = colorsys.hls_to_rgb(hue, lightness, saturation)
    return colour


def _luminance(colour: Colour) -> float:
    red, green, blue = (each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in colour)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _contrast(one: Colour, other: Colour) -> float:
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _code(colour: Colour) -> str:
    return "#" + bytes(round(channel * 255) for channel in colour).hex()

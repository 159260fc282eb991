"""CLDR's plural categories."""

from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING

from questml.languages.tags import locale_of

if TYPE_CHECKING:
    from babel.plural import PluralRule

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
OTHER = "other"


def categories_of(tag: str) -> list[str]:
    """Those that a language has, in CLDR's order. One that CLDR lacks has only `other`."""
    rule = _rule(tag)
    return [each for each in CATEGORIES if each == OTHER or (rule and each in rule.tags)]


def category_of(tag: str, digits: str) -> str:
    """That of a number as it is printed."""
    rule = _rule(tag)
    return rule(abs(Decimal(digits))) if rule else OTHER


@cache
def _rule(tag: str) -> "PluralRule | None":
    locale = locale_of(tag)
    return locale.plural_form if locale else None


@cache
def examples_of(tag: str) -> dict[str, int]:
    """The least number of each category that everyday counts fall in."""
    return {category_of(tag, str(number)): number for number in reversed(range(200))}

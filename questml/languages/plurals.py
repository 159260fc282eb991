"""CLDR's plural categories."""

from decimal import Decimal
from functools import cache

from questml.languages.tags import locale_of

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
OTHER = "other"


def categories_of(tag: str) -> list[str]:
    """Those that a language has, in CLDR's order. One that CLDR lacks has only `other`."""
    locale = locale_of(tag)
    return [each for each in CATEGORIES if each == OTHER or (locale and each in locale.plural_form.tags)]


def category_of(tag: str, digits: str) -> str:
    """That of a number as it is printed."""
    locale = locale_of(tag)
    return locale.plural_form(abs(Decimal(digits))) if locale else OTHER


@cache
def examples_of(tag: str) -> dict[str, int]:
    """The least number of each category that everyday counts fall in."""
    return {category_of(tag, str(number)): number for number in reversed(range(200))}

"""Expressions and templates: their values, how they are read, and how they are worked out."""

from questml.expressions.parsing import (
    ExpressionError,
    parse_expression,
    parse_name,
    parse_template,
    placeholder_spans,
    plain_text,
)
from questml.expressions.scanning import escape_template

__all__ = [
    "ExpressionError",
    "escape_template",
    "parse_expression",
    "parse_name",
    "parse_template",
    "placeholder_spans",
    "plain_text",
]

"""The dataclasses that a quest is made of."""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

Class = TypeVar("Class", bound=type)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def record(cls: Class) -> Class:
    """Like `dataclass(frozen=True, slots=True)`, but the type checker keeps it frozen, not Python.

    The real thing compiles six methods for each class, which took a third of our start-up, and makes instances three
    times as slowly, which a large quest pays a million times.
    """
    cls.__doc__ = cls.__doc__ or cls.__name__  # Or `dataclass` would work one out, which is slow.
    made: Any = dataclass(slots=True, eq=False, repr=False)(cls)
    names = [each.name for each in fields(made) if each.compare]
    values = attrgetter("__class__", *names)
    if "__eq__" not in vars(cls):
        made.__eq__ = lambda self, other: type(other) is made and values(self) == values(other)
        made.__hash__ = lambda self: hash(values(self))
    made.__repr__ = lambda self: f"{cls.__name__}({', '.join(repr(getattr(self, name)) for name in names)})"
    result: Class = made
    return result

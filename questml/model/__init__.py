"""A quest as frozen data, with its expressions parsed."""

from questml.model.building import build_chapter, build_leniently
from questml.model.quest import Chapter, Place, Quest

__all__ = ["Chapter", "Place", "Quest", "build_chapter", "build_leniently"]

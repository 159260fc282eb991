"""Translations: what there is to translate in a quest, the PO files that hold it, and the quest in another language."""

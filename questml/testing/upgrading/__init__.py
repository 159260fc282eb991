"""Carrying saves from all over an old version of a quest into the new one, and playing on."""

"""The core as formulas: `building` turns it into a `system` of `steps`, which allow all that play does, or more."""

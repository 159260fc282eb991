"""The rules of `check`. `checker.check_quest` runs them; `rules.RULES` lists them."""

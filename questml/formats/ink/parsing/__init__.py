"""From the text of ink files to their tree."""

"""Plot files: labelled scenes of plain text, and choices that link or nest."""

"""What `test` and `verify` share: rules, witnesses, walk files, replay, coverage, comparing versions, random play."""

"""The live preview. `server` listens, `following` keeps up with the files, and each open page has a `tab`."""

"""The pages that questml writes: a published quest and a map."""

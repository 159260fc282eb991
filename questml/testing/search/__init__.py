"""The search for failures. `phases.Search` is the way in.

Each phase (`breadth_first`, `walker`, `generating`, `shortening`) takes its turns through one `SearchPlayer`, which
keeps the shortest way to all that they come upon.
"""

"""ink, the language of inkle. It is read, and never written.

`parsing` makes a `tree`. `lowering` turns that into `steps`, which flow as in ink, and is repeated until the kinds of
all variables are known. `fitting` works on the graph of the steps, and `building` makes elements of them. What the
writer did not write has an `ImpliedLocation`, which reports skip.
"""

open
    * Eat the loaf
        It is stale.

map
    @ screen = Map
    A river, and little else.

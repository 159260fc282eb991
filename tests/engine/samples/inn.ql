"The Inn", Anonymous
    % pence = 3
        @ max = 9

start
    % pence += 2
    <-> talk
        % pence = 1
        $ host = Ada
    You leave with [pence] pence.
    === Gone

talk
    = topics
    {first Well?|And?} {shuffle Hm.|Ha.}
    * Tea for [pence]
        -> topics
    * Rain
        + Heavy?
            <-> gossip
        + Light?
            @ id = light
        -> topics
    +> snacks
    + Bye
    <-

gossip
    + Listen
    <-

snacks
    * Eat
        + Chew

causeway
    {first The causeway runs east between two sorts of water.|The causeway goes on.}
    + Walk on
        % day += 1
        % miles += 1
        -> ferry ? [miles] >= 2
        <-> encounter
    + Make camp
        {cycle No frogs, which is worse.|One frog.|Frogs, all night.}
        % day += 1
        % health += 3
    + Follow a thread of smoke
        A hermit in a postman's trousers is smoking eels. He has no hat.
        * "You're the last carrier." ? [knows pike]
            He weeps, and gives you his palace pass. "Tell them [name] found nobody. Say [they] looked."
            _ has pass
        + Leave him to it
    +> common:provisions
    -> causeway

encounter
    % event = {random 1, 4}
    ? [event] = 1
        A drowned pedlar offers you twopence, in his way.
        % coins += 2
    ? [event] = 2
        You are very popular with the leeches.
        % health -= 2
    ? [event] = 3
        Lights beckon, off the path.
        + Answer with your lantern ? [has lantern]
            The lights lead you to a sunken chapel, where the Queen's signet lies on the altar.
            _ has signet
            _ award Return to Sender
        + Follow them
            You spend a day in the mire, up to the chin.
            % day += 1
            % health -= 1
        + Keep to the path
    ...
        Nothing happens, for eleven hours.
    -> city:end dead ? [health] = 0
    <-

ferry
    The ferryman wants three pence. Something long turns over in the ford.
    + Pay
        @ needs = [coins] >= 3
        @ hint = He does not take stamps.
        % coins -= 3
    ==> regulations
        @ name = word
        Cite regulations
    + Wade
        <-> common:fight
            $ foe = the great pike
            % foe health = 6
            % foe skill = 2
        -> ferry ? not [won]
        You come out on the far bank with a story nobody will believe.
        % grit += 1
        _ award Angler
    -> city:walls

    = regulations
    ? {contains [word], 'restante'}
        The ferryman rows you over, hating every stroke.
        _ award Jobsworth
        -> city:walls
    "Never heard of it," says the ferryman.
    -> ferry

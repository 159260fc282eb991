walls
    Vesper is still in mourning, which has been good for trade.
    % day += 1
    -> market

market
    {first The market sells black everything.|The market, again.}
    + Madame Crepe's emporium
        <-> common:shop
            $ keeper = Madame Crepe
            % markup = 1
    + The Coroner's archive ? not [has proof]
        Nine miles of shelving and no index.
        + Look for the Queen's inquest (takes a day) ? [knows poison]
            % day += 1
            ? {random 1, 6} + [wits] >= 6
                The inquest is filed under Gardening. It names the herb and the gardener.
                _ has proof
            ...
                You learn a lot about drains.
        + Leave
    + The palace gate
        -> palace
    + The carriers' hostel
        You sleep in a pigeonhole.
        % day += 1
        % health += 5
    +> common:provisions
    -> market

palace
    The Captain of the Gate looks [name] up and down. "{if [plural]: Do|Does} [they] have an appointment?"
    he asks the air.

    = gate
    + Show the pass ? [has pass]
        -> hall
    * Talk your way in
        -> hall ? {random 1, 6} + [charm] >= 7
        He has heard that one.
    + Insist
        <-> common:fight
            $ foe = the Captain
            % foe health = 8
            % foe skill = 3
        -> hall ? [won]
        -> market
    + Withdraw
        -> market
    -> gate

hall
    The Regent holds out his hand for the letter. Behind him, a stair goes down to the crypt.

    = decision
    + Hand it over, for a consideration
        -> end bought
    + Run for the stair
        ? [has lantern]
            Your lantern finds the tomb at once.
        ...
            You find the tomb with your face.
            % health -= 3
            -> end dead ? [health] = 0
        + Deliver the letter
            -> end delivered
    + Accuse him
        @ needs = [has proof] and [has signet] and [knows sender]
        @ hint = You would need proof, the Queen's signet, and to know who sent the letter.
        -> end justice
    +> common:provisions
    -> decision

end delivered
    A hand takes it. "Any reply?" you ask, and there is.
    _ award Neither Snow Nor Rain
    === Delivered

end justice
    The Regent is sent away, second class. They put up a statue of [name], with [their] bag.
    _ award Signed For
    === Justice

end bought
    You keep a carriage now, and never look in the letterbox.
    === Bought

end late
    On the eighth day the ink gets up and leaves.
    === Too late

end dead
    They get the hat back.
    === Dead

end home
    The well sends a receipt.
    === Home

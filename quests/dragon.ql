"The Registrar of Dragons", The questml contributors
    @ intro = Something has hatched in your coal scuttle, and there is a form to fill in.

// This quest shows typed input. "==>" is a choice that asks the player to type; "@ name" says where the text goes.

start
    ---
        The Registrar moves her papers out of range. "Newly hatched? Put it on the tiles, please. Name?"
    ==> naming
        @ name = dragon
        Give the dragon's name

naming
    // The player may type nothing at all. "$" sets a string, which is a piece of text.
    ? [dragon] = ''
        $ dragon = Pending
    ---
        "[dragon]," she says, writing. "They'll be screaming that from the rooftops one day, so I'll put it in capitals:
        {upper [dragon]}. Now, diet. What has it had so far?"
        ||||
        You think of the scuttle, which was full last night. [dragon] hiccups a little black dust.
    --> diet
        Look at the form

diet
    ---
        The box is one word wide. "What does [dragon] eat?"
    ==> verdict
        @ name = food
        Say what it eats
    // Leave a way on for players who cannot guess.
    --> unfit
        Admit that you have no idea

verdict
    // A comparison ignores capitals and the spaces around an answer, so " COAL" is as good as "coal".
    ->> licensed ? [food] = 'coal' or [food] = 'coals' or [food] = 'charcoal'
    ? [food] = 'people' or [food] = 'knights' or [food] = 'maidens'
        ---
            "Not at that size," says the Registrar. "One likes to see ambition, but no."
    ...
        // What a player types is only ever text: brackets and stars in it are shown as typed.
        ---
            She holds out a slip of paper with "[food]" on it. [dragon] looks past it, at the fireplace.
    --> diet
        Try again

licensed
    ---
        "Common Scuttle Dragon. Half a ton a week, and never after midnight." She holds out a stick of wax, and
        [dragon] seals its own licence, and the blotter, and part of the desk.

unfit
    ---
        "Then it will have to board with us." [dragon] is carried off to the boiler room. You may visit on Sundays,
        and the Town Hall has never been so warm.

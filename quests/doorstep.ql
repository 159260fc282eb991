"Locked Out", The questml contributors
    @ intro = The door has shut behind you, the egg is boiling, and the cat is on the inside.

// This quest shows states and checks. A state is a fact that is true or not: "_ has kipper" makes it true,
// and a check such as "? [has kipper]" asks about it. "!" means "not".

start
    ---
        You only came out for the milk. Through the letter box you can see your keys on the hall table, and
        beside them Bishop, the cat, who has never once done as he was asked.
    // A check after "---" hides that text while it is false.
    --- ? [keys are on mat]
        Correction: the keys are on the mat, and Bishop is looking at where they were.
    --> plead ? ![keys are on mat]
        Speak to the cat
    // A check after a target hides that choice. This one needs two states at once.
    --> inside ? [keys are on mat] and [has cane]
        Fish for the keys with the cane
    --> garden
        Go round to the garden

garden
    ---
        The back door is bolted, as you are always telling people it should be.
    --- ? ![has cane]
        The runner beans have a cane that they are hardly using.
    --> garden ? ![has cane]
        Borrow the cane
        // A line that starts with "_" under a choice takes effect when the choice is taken.
        _ has cane
    --> start
        Go back to the front
    --> neighbour
        Give up and knock next door

plead
    ---
        You put your mouth to the letter box. Bishop rests one paw on the keys, and waits to hear your position.
    --> refusal
        "Push them off, there's a good boy."
    --> forbidden
        "Don't you *dare* push those off."

refusal
    // "?" runs the steps under it if its check is true, and "..." runs its own if not.
    ? [has asked]
        ---
            He moves them an inch further from the edge.
    ...
        ---
            He takes his paw away and washes it.
    _ has asked
    --> plead
        Think about what he is like

forbidden
    _ keys are on mat
    ---
        He holds your eye the whole time. The keys land on the mat, about a bean cane's length from the letter box.
    --> start
        Try not to look pleased

// A station with no choices is an ending.
inside
    ---
        They come up the inside of the door like a small, cold fish. The egg is hard, but it is yours.
        Bishop goes out as you come in, and at once asks to be let back.

neighbour
    ---
        Mrs Adeyemi has your spare key, and a good deal to tell you about her conservatory. At a quarter past
        eleven you both hear the egg go off.

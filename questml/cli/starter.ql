"TITLE", Anonymous
    @ intro = A door, a key, and whatever you write next.

// The first line holds the title and the author: put your own name there.
// Lines that start with two slashes are notes. Players never see them.

// A line at the left edge names a station, which is a place or a moment in the story. Play begins at "start".
start
    // Text goes under three dashes, one level further in.
    ---
        You are in front of a *small* green door. There is a flowerpot on the step.
    // A choice names the station that it leads to. Its label goes underneath.
    --> flowerpot
        Look under the flowerpot
    // A check, after a question mark, hides a choice or a text until it is true.
    --> inside ? [has key]
        Unlock the door
    --> home
        Go home

flowerpot
    // "?" runs the steps under it if its check is true. "..." runs its own steps if not.
    ? [has key]
        ---
            Only the woodlice are left.
    ...
        // Braces roll dice.
        ---
            You find a key, and {random 2, 6} woodlice who were using it.
        // An underscore makes a state true. The quest remembers it from now on.
        _ has key
    --> start
        Put the pot back

// A station without choices is an ending. Give this one a choice, and the story goes on.
inside
    ---
        The door opens. What is behind it is up to you.

home
    ---
        You go home, and wonder about it for years.

"TITLE", Anonymous
    @ intro = A door, a key, and whatever you write next.
    // Here you declare what the game remembers: "_" for a yes or no, "%" for a number.
    _ has key = false
    % knocks = 0
        @ max = 3

// The first line holds the title and the author: put your own name there.
// Lines that start with two slashes are notes. Players never see them.

// A line at the left edge names a station, which is a place or a moment in the story. Play begins at "start".
start
    // Write the story one level further in.
    You are in front of a *small* green door. There is a flowerpot on the step.

    // "=" marks a place to come back to.
    = step
    // An option with a star is offered until it is taken. What happens then goes underneath.
    * Look under the flowerpot
        // Braces roll dice.
        You find a key, and {random 2, 6} woodlice who were using it.
        _ has key
    // An option with a plus is offered every time.
    + Knock
        // Braces also vary the text: the first part, then the second, then the last for good.
        {first Nobody comes.|Nobody comes, but more slowly.|Somebody is keeping very still.}
        % knocks += 1
    // A check, after a question mark, hides an option until it is true.
    + Unlock the door ? [has key]
        // An arrow goes to a station or a mark.
        -> inside
    + Go home
        You go home, and wonder about it for years.
        // Three equals signs end the game, and give the ending a title.
        === Home
    // After an option, play goes on below the last of them.
    -> step

inside
    The door opens. {if [knocks] > 0: "I was just coming," says a voice.|Nobody is expecting you.}

    // Put options in place of the ending, and the story goes on.
    What happens next is up to you.
    === Inside

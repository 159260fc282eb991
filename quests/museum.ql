"Closing Time", The questml contributors
    @ intro = You are locking up the museum, and one of the exhibits is following you.

// This quest shows includes. A station with "+++" adds itself to every station that matches a pattern under it,
// so what happens in many places is written once. The includes are at the end.

start
    ---
        Six o'clock. You have only to walk through the galleries and go home. In the first of them is a glass case,
        with its door ajar and a label: *Dodo, stuffed (poorly)*.
    --> gallery of birds
        Look into the case

gallery of birds
    ---
        The birds stand in rows, with their eyes on the far wall. The dodo's case has two footprints in it.
    --> gallery of clocks
        Go to the clocks
    --> gallery of islands
        Go to the islands

gallery of clocks
    ---
        Two hundred clocks agree that you should have left by now.
    --- ? ![is followed]
        Something that has been standing behind the grandfather clock falls in beside you.
    _ is followed
    --> gallery of birds
        Go to the birds
    --> gallery of islands
        Go to the islands
    --> street
        Let yourself out

gallery of islands
    ---
        Here is a model of Mauritius, with a painted sunset and eleven wax trees. The school parties never stop at it.
    --> gallery of birds
        Go to the birds
    --> gallery of clocks
        Go to the clocks

home
    ---
        It walks three times round the smallest tree and sits down, facing the sunset. You leave that one light on.
        In the morning you move the label, and nobody ever notices.

street
    ---
        It gets through the door before you can shut it, and waits with you at the stop. The conductor says that
        if it's extinct it can go half fare.

// "gallery*" matches every id that starts so. "before" puts this text above the station's own.
loudspeaker
    +++
        @ process = before
        gallery*
    ---
        <display>THE MUSEUM IS NOW CLOSED</display>

// A check after "+++" turns the include on and off. Its text comes after the station's own.
dodo
    +++ ? [is followed]
        gallery*
    // [qmlStation] is the id of the station where the player is.
    ? [qmlStation] = 'gallery of islands'
        ---
            The dodo has stopped dead, with its beak against the rail.
        // An include can bring choices as well as text.
        --> home
            Lift it over the rail
    ...
        ---
            The dodo keeps close to your ankle, leaking a little sawdust.

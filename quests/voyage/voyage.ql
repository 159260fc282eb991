"The Library Boat", The questml contributors
    @ intro = A book is thirty years overdue, and the borrower lives on an island.

// This quest shows chapters. It is two files in one folder: this one, where play begins, and island.ql.

start
    ---
        *Teach Yourself Boatbuilding* went out to a Mr Isbister, of Little Hasker, thirty years ago last March.
        The county has finally voted the diesel. There is room in your satchel for one book.
    --> crossing
        Take *Teach Yourself Boatbuilding, Volume Two*
        _ has sequel
    --> crossing
        Take the book of fines

crossing
    ---
        It is four hours to Little Hasker. Fiction slides to port, and then to starboard.
    // "island:jetty" is the station "jetty" in the file "island". The extension is left out.
    --> island:jetty
        Tie up

// The other chapter leads back to this station.
homeward
    // Variables belong to the whole quest: this one is set in island.ql.
    ? [has book]
        ---
            You shelve it on the way home, between *Bees* and *Bridge*. Towards dusk there is a hail astern, and a
            small, very well seasoned boat goes by you at nine knots.
    ...
        ---
            You enter it as *Renewed*. The island goes down behind you, with a small figure on it, sanding.

"The Library Boat: Little Hasker", The questml contributors

// A chapter is a quest file like any other, so it has a "start". Play this file alone to try the chapter out.

start
    ->> jetty

jetty
    ---
        On the beach is the front half of a boat, the most beautiful you have ever seen. An old man is sanding it.
        ||||
        "I'll bring the book back as soon as I've something to bring it in," he says. "Only it stops at the middle."
    // This state was set in voyage.ql.
    --> exchange ? [has sequel]
        Open your satchel
    --> fine
        Mention the fine

exchange
    _ has book
    ---
        He reads the first page standing up. "A *stern*," he says. "Of course." He hands you Volume One without looking,
        and is sawing before you reach the jetty.
    --> voyage:homeward
        Cast off

fine
    ---
        It comes to rather more than the island. He offers you a cheese, and you agree that this is about right.
    --> voyage:homeward
        Cast off

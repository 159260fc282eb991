"Dead Letters", The questml contributors
    @ intro = Seven days to carry one letter to a woman who has been dead for a year.

    // Setters under the title declare what the game remembers, and how it begins.
    % day = 1
    % miles = 0
    % health = 10
        @ min = 0
        @ max = 10
    % coins = 6
        @ min = 0
        @ max = 12
    % bread = 1
        @ min = 0
        @ max = 2
    % grit = 1
    % charm = 1
    % wits = 1

    _ has letter = false
        @ label = a letter with a black seal
    _ has cudgel = false
        @ label = a cudgel
    _ has lantern = false
        @ label = a lantern
    _ has signet = false
        @ label = the Queen's signet
    _ has pass = false
        @ label = a palace pass
    _ has proof = false
        @ label = the record of the inquest

    _ award Beware of the Postman = false
        @ label = Beware of the Postman
        @ achievement = Take a mailbag from a dog.
    _ award Return to Sender = false
        @ label = Return to Sender
        @ achievement = Find what the Queen left in the Fen.
    _ award Jobsworth = false
        @ label = Jobsworth
        @ achievement = Cross the ford by the book.
    _ award Angler = false
        @ label = Angler
        @ achievement = Land the great pike.
    _ award Neither Snow Nor Rain = false
        @ label = Neither Snow Nor Rain
        @ achievement = Deliver the letter.
    _ award Signed For = false
        @ label = Signed For
        @ achievement = Bring the Regent to justice.

<style>
    <class name="status" style="font-size: 0.85em; opacity: 0.8"/>
    <class name="dice" style="font-family: monospace"/>
</style>

start
    The Dead Letter Office at Tallow Cross has one vacancy, and you are standing in it.
    ==> register
        @ name = name
        Sign the register

register
    ->> start ? [name] = ''
    "[name]," says the Postmistress, as if it were a diagnosis. "And on the docket?"
    // Whichever option is taken, play goes on below the last of them.
    + She, her
        $ they = she
        $ them = her
        $ their = her
    + He, him
        $ they = he
        $ them = him
        $ their = his
    + They, them
        $ they = they
        $ them = them
        $ their = their
        _ plural

    "{capital [they]} {if [plural]: look|looks} sturdy," says the clerk. "What did [they] do before?"
    + I hauled barges
        % grit += 2
    + I sold patent medicine
        % charm += 2
    + I forged wills
        % wits += 2

    The Postmistress gives you a letter with a black seal. It is addressed to the late Queen Orsolya, at
    Vesper, and it is guaranteed within seven days.
    _ has letter
    -> office

office
    {first |"Still here?" says the Postmistress.|The Postmistress stamps something, pointedly.}
    + Ask her some questions
        She lays down the stamp.
    + Go out to the square
        -> square

    // A starred option is offered until it has been taken. The last line comes back to this mark.
    = questions
    * Who sent it?
        "Her son. He has written every week since the funeral, and this is the first with a stamp."
        _ knows sender
    * How did the Queen die?
        "Of the Regent, mostly."
        _ knows poison
    * What is the road like?
        "Wet. Tell the ferryman *poste restante* and he must carry you free."
    * Might I have an advance?
        @ needs = [charm] >= 3
        @ hint = Needs Charm 3.
        She pays you three pence, out of sheer surprise.
        % coins += 3
    * What became of the last carrier? ? [knows sender]
        "We got the hat back."
        _ knows pike
    + That is all
        -> office
    -> questions

square
    {any Rain on the square.|A thin sun on the square.|Fog, with a square in it somewhere.}
    + The Dead Letter Office
        -> office
    + Pell's general store
        // A call: the shop is written once, in common.ql, and comes back here.
        <-> common:shop
            $ keeper = Pell
            % markup = 0
    + The Returned Parcel, an inn
        -> inn
    + The sorting yard, where something is barking ? not [award Beware of the Postman]
        The yard dog has a mailbag, and views on it.
        + Take the bag
            <-> common:fight
                $ foe = the yard dog
                % foe health = 4
                % foe skill = 1
            ? [won]
                In the bag are four pence that nobody has claimed.
                % coins += 4
                _ award Beware of the Postman
        + Respect its views
    + The east gate
        Past the gate the road goes down into the Fen.
        + Set out
            % day += 1
            -> fen:causeway
        + Post the letter down the well and go home
            -> city:end home
        + Not yet
    -> square

inn
    {first A bed is a penny. So is a seat at the dice.|The landlord looks at your purse.}
    + Sleep
        @ needs = [coins] >= 1
        @ hint = No penny, no pillow.
        You dream of correct postage.
        % coins -= 1
        % day += 1
        % health += 5
        + Get up
            -> square
    + Dice ? [coins] >= 1
        ? {random 1, 6} + [wits] >= 6
            You win a penny.
            % coins += 1
        ...
            You lose a penny.
            % coins -= 1
        -> inn
    + Leave
        -> square

// The player can look at a screen at any time. It is no move, so it changes nothing.
stats
    @ screen = Stats
    <table>
        <tr><th>Name</th><td>{if [has letter]: [name] ([they]/[them])|Not yet on the books}</td></tr>
        <tr><th>Grit</th><td>{repeatString '#', [grit]}</td></tr>
        <tr><th>Charm</th><td>{repeatString '#', [charm]}</td></tr>
        <tr><th>Wits</th><td>{repeatString '#', [wits]}</td></tr>
        <tr><th>Health</th><td>[health] of 10</td></tr>
    </table>
    You carry {list 'has', 'nothing'}. Loaves: [bread].

    Achievements: {list 'award', 'none yet'}.

// These two watch over every scene of every chapter.
deadline
    +++ ? [day] > 7
        @ scope = quest
        @ process = exclusive
        *
    -> city:end late

status
    +++ ? [has letter]
        @ scope = quest
        @ process = before
        *
    --- status
        [name] · Day [day] of 7 · Health [health] · [coins]d ||||

"The Marrow", The questml contributors
    @ intro = Five nights remain before the village show, and your marrow could be bigger.

// This quest shows numbers and dice. "%" sets a number, and [name] in text prints it.

start
    % pounds = 20
    // "min" and "max" stay with a number: whatever is done to it later, it keeps between them.
    % strain = 0
        @ min = 0
        @ max = 5
    % nights = 5
    ---
        Colonel Pym has won the marrow class nine years running. You have been over his wall with a tape measure,
        and the weight to beat is **39 pounds**.
    --> frame
        Go down the garden

frame
    // "->>" jumps at once, without asking the player.
    ->> show ? [nights] = 0
    ---
        The marrow weighs [pounds] pounds. Nights left: [nights].
    ? [strain] >= 3
        ---
            It is creaking like a wicker chair.
    ? [strain] > 0
        ---
            Its skin is a little tight.
    --> feed
        Give it stout (up to 8 pounds, at a risk)
    --> read
        Read to it (1 or 2 pounds, and it relaxes)

feed
    // {random 3, 8} rolls a whole number from 3 to 8. Keep a roll in a number to use it twice.
    % gain = {random 3, 8}
    % pounds = [pounds] + [gain]
    % strain = [strain] + 2
    % nights = [nights] - 1
    // A roll can stand in a check too. The greater the strain, the likelier this jump.
    ->> bang ? {random 2, 7} < [strain]
    ---
        It takes the whole bottle and puts on [gain] pounds. You can hear it doing so from the house.
    --> frame
        Wait for evening

read
    % pounds = [pounds] + {random 1, 2}
    % strain = [strain] - 2
    % nights = [nights] - 1
    ---
        You read it a chapter about a clergyman. Nothing happens in the chapter, and the marrow loosens visibly.
    --> frame
        Wait for evening

bang
    ---
        It goes at ten past three in the morning. The Colonel returns some of it, from his roof, with his compliments.

show
    ---
        The judge slides the weight along the beam. "[pounds] pounds."
    ? [pounds] > 39
        ---
            The Colonel shakes your hand as if checking it for soil. You have won a card, and must now eat the marrow.
    ? [pounds] = 39
        ---
            A dead heat. You and the Colonel are to have the cup on alternate weeks.
    ...
        ---
            You are Highly Commended, which is the worst thing that can be said to anyone in this village.

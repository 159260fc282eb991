FAIR = """"The Fair", Anonymous
    % pennies = 3

start
    The gates are open. A band is playing
    somewhere behind the tents.
    * Throw a ball
        % pennies -= 2
        % score = {random 1, 1000000}
        You score [score].
    + Buy the pig ? [pennies] > 50
        It follows you home.
    + Walk on
    -> tents

tents
    Canvas flaps.
    + Have your fortune told
        -> fortune
    + Go back
        -> start

fortune
    You have [pennies] pennies, she says.
    === Told

purse
    @ screen = Purse
    It holds [pennies] pennies.
"""


def line_with(words, text=FAIR):
    return next(number for number, line in enumerate(text.splitlines(), 1) if words in line)

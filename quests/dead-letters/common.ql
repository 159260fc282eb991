// What more than one chapter needs.

// Call it with a keeper and a markup.
shop
    % cudgel price = 4 + [markup]
    % lantern price = 3 + [markup]
    % loaf price = 1 + [markup]
    [keeper] waits behind the counter. You have [coins] {if [coins] = 1: penny|pence}.
    * A cudgel ([cudgel price]d)
        @ needs = [coins] >= [cudgel price]
        @ hint = It would be a blow to your purse.
        % coins -= [cudgel price]
        _ has cudgel
    * A lantern ([lantern price]d)
        @ needs = [coins] >= [lantern price]
        @ hint = Your purse is too light.
        % coins -= [lantern price]
        _ has lantern
    + A loaf ([loaf price]d) ? [bread] < 2
        @ needs = [coins] >= [loaf price]
        @ hint = The smell is free.
        % coins -= [loaf price]
        % bread += 1
    + Leave
        <-
    -> shop

// Call it with a foe, a foe health and a foe skill. Afterwards, [won] says how it went.
fight
    You face [foe], who has [foe health] left.
    + Strike
        % mine = {random 1, 6} + [grit] + {if [has cudgel], 1, 0}
        % theirs = {random 1, 6} + [foe skill]
        --- dice
            You [mine], [foe] [theirs]. ||
        ? [mine] >= [theirs]
            You land a blow.
            % foe health -= 2
        ...
            You take a blow from [foe].
            % health -= 2
    +> provisions
    + Run
        @ needs = [health] > 1
        @ hint = Your legs will not hear of it.
        % health -= 1
        _ won = false
        <-
    -> city:end dead ? [health] = 0
    -> fight ? [foe health] > 0
    _ won
    <-

// Any menu can offer this with "+>".
provisions
    + Eat a loaf ? [bread] > 0 and [health] < 10
        {cycle It is mostly crust.|It tastes of mailbag.}
        % bread -= 1
        % health += 3

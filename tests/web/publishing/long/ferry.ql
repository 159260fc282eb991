"The Ferry", The questml contributors
    % coins = 3
        @ min = 0
    % hour = 0
    _ has lamp = false
        @ label = a brass lamp
        @ achievement = Buy the lamp.
    _ crossed = false
        @ achievement = Cross the river.

start
    The ferryman looks up from his *rope*.

    = topics
    {first "Well?"|"Anything else?"} It is {cycle wet|cold}, and {shuffle dark|late|still}. <>
    ([visits(topics)])
    * Ask about the far bank
        @ id = asked
        "Mud," he says.
        + Ask for work
            <-> river:bail
                % buckets = {random 1, 3}
            % coins += 2
        + Nod
        -> topics
    * Buy the lamp
        @ needs = [coins] >= 4
        @ hint = It costs fourpence, and you have [coins].
        % coins -= 4
        _ has lamp
        -> topics
    +> pack:open
    + Step aboard
        -> river:start.midstream

    -> topics

stats
    @ screen = Stats
    You have [coins] pence and {list 'has', 'no light'}.

    It is hour [hour], and {any calm|windy}.

clock
    +++
        @ scope = quest
        @ except = river:bail
        *
    % hour += 1
    === Nightfall ? [hour] > 12

"The Gate", The questml contributors

start
    A gate.
    --> yard
        Climb
        % bruises = {random 1, 1000}
    ==> word
        Say

yard
    You have [bruises] bruises, and hear {random 1, 1000} dogs.
    * Wait
        They bark.
        -> start
    + Run
        === Fled

word
    ? [qmlInput] = 'open'
        It opens.
        === Inside
    Nothing happens.
    --> [qmlInput]
        Try on

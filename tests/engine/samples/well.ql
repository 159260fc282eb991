"The Well", The questml contributors

start
    % coins = 3
        @ max = 9
    ---
        A well, and a rope beside it.
    --> well
        Take the rope
        _ rope

well
    % coins = [coins] + {random 1, 6}
    ---
        You climb down, and have [coins] coins.
    ==> echo
        @ name = call
        Call out

echo
    ---
        "[call]", says the well. You have [coins] coins, after {visits(*)} visits.
    <-- ? [rope]
        Look again

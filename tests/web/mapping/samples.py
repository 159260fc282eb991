"""Small quests and paths files that several tests of the map use."""

BOOK = """The Orchard

1. A gate, ajar.
A(2). Slip in.
C(3). Climb the wall.

2. Windfalls everywhere.
A(4). Fill your pockets.
B(3). Look up.

3. A ladder leans on the pear tree.
A(2). Leave it.
B(5). Go up.
D(9). Shake the tree.

4. Wasps.

5. The best pear of your life.
A(5). End.

6. The gardener's hut.
A(4). Hide.
"""

CLUB = "Ada: AA\nBen: c-b a\nCleo: A B B\nDev: AB\nEli: ABC\nFay: CD\nGus: AAAA\n"

EVERYTHING = """"Cellar", The questml contributors

start
    $ exit = yard
    ---
        Stairs go down. You have [coins] coins.
    --> vault ? [coins] > 2 and not ([tired] or [wet])
        Pay the keeper
    --> vault
        Push past
    --> well
        Look in the well
    --> atic
        Go up

vault
    ? {random 1, 2} = 1
        $ exit = street
    ->> [exit]

well
    --> back
        Step away

yard
    ---
        Hens.

street
    --> yard ? [exit] = 'yard'
        Turn round

attic
    ->> yard

echo
    +++
        well
    --> yard
        Follow the echo
"""

LONG = """start
    {first Well?|Anything else?}
    = topics
    * Ask
        She shrugs.
        + Insist
            -> topics
        + Give up
            === Unanswered
    + Shop
        <-> shop
        -> road
    +> pack
    -> topics

shop
    + Leave
        <-

pack
    + Eat
        Crust.

road
    + Rest
        -> inn
    + Walk on
        === Home

inn
    --> start

curfew
    +++
        inn
    -> late

late
    === Too late

stats
    @ screen = Stats
    Fine.
"""

ANN_AND_BO = [("Ann", "ABA"), ("Bo", "CB")]
PATHS_FILES = [
    ("Ann: ABA\nBo: CB\n", ANN_AND_BO),
    ("\n  Ann :a b-a \n\n# our club\nBo:\tc–b", ANN_AND_BO),
    ("Ann: A, B, A\nBo: C > B\n", ANN_AND_BO),
    ("```csv\nAnn,ABA\nBo,CB\n```", ANN_AND_BO),
    ("Ann\tABA\t\nBo\tCB\t\n", ANN_AND_BO),
    ("Ann;A;B;A\nBo;C;B;\n;;;\n", ANN_AND_BO),
    ("1,Ann,ABA\n2,Bo,CB\n", ANN_AND_BO),
    ("Ann,ABA,loved it\nBo: CB\n", ANN_AND_BO),
    ("Name: Path\nAnn: ABA\nBo: CB\n", ANN_AND_BO),
    ("Name,Trail\nAnn,ABA\nBo,CB\n", ANN_AND_BO),
    ('sep=;\n"Name";"Path"\n"Ann";"ABA"\n"Bo";"CB"\n', ANN_AND_BO),
    ("Our club, May\n\nLetters,Reader\nABA,Ann\nLetters,Reader\nCB,Bo\n", ANN_AND_BO),
    ('Time,Your name,Your choices,Notes\n9:30,Ann,ABA,"good,\nbut short"\n9:41,Bo,CB,\n', ANN_AND_BO),
    ('Name,Path,Notes\nAnn,ABA,"unclosed\nBo: CB\n', ANN_AND_BO),
    ('Name,Path\n"Lee, ""Jo""",AB\n,C\nKim,\n', [('Lee, "Jo"', "AB"), ("Reader 2", "C"), ("Kim", "")]),
    ("Lee, Jo: AB\nDr: No: C\nKim:\n", [("Lee, Jo", "AB"), ("Dr: No", "C"), ("Kim", "")]),
    ("ABA\nc b\nA,B,B\n", [("Reader 1", "ABA"), ("Reader 2", "CB"), ("Reader 3", "ABB")]),
    ("Name: ABA\nJo Way: A3\n", [("Name", "ABA"), ("Jo Way", "A3")]),
    ("Ann ABA\nBo c b\n", ANN_AND_BO),
    ("Name Path\nAnn - aba\nBo: CB\n", ANN_AND_BO),
    ("Ada Lee AB A\nann ab\nBOB C\n美咲 B\n", [("Ada Lee", "ABA"), ("ann", "AB"), ("BOB", "C"), ("美咲", "B")]),
    ("AB C\nca b\nAba\n", [("Reader 1", "ABC"), ("Reader 2", "CAB"), ("Reader 3", "ABA")]),
    ("Name;Path\n", []),
]

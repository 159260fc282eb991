"Notice to the Sea", The questml contributors
    @ intro = The tide went out on Tuesday and has not come back, and you are the junior bailiff who must go and fetch it.

// A whole game in three acts: the town, the flats and the deep. The first word of a station's id names its act,
// so that the includes at the end of this file can pick out an act with one pattern.
// Each act ends by forgetting what the next one does not need, which keeps the game small enough to prove.

<style>
    <class name="status" style="font-size: 0.85em; font-variant: small-caps; letter-spacing: 0.04em; opacity: 0.8"/>
    <class name="aside" style="font-style: italic"/>
    <class name="dice" style="font-family: monospace; opacity: 0.8"/>
    <class name="ending" style="font-size: 1.2em; font-weight: bold; letter-spacing: 0.04em"/>
</style>

start
    % nerve = 6
        @ min = 0
        @ max = 6
    % shillings = 4
        @ min = 0
        @ max = 7
    % pasties = 0
        @ min = 0
        @ max = 2
    % foe nerve = 0
        @ min = 0
        @ max = 5
    _ has summons
    ---
        The tide went out of Pellow Harbour at ten past four on Tuesday morning, as advertised. It is now Friday.
        ||||
        "Three days," says the Harbourmaster. "Six high waters missed, and not so much as a note." She blots a
        long blue paper and pushes it across the desk. It requires THE SEA, of no fixed abode, to resume its duties
        forthwith. "It has to be served by hand. The senior bailiff has a knee."
        ||||
        She counts four shillings on top of it, for expenses, and keeps a finger on the last one for some time.
    --> town briefing
        Ask where the Sea is likely to be
    --> town quay
        Pocket the money and the summons
    --> end resigned
        Mention that you also have a knee

// ACT ONE: the town. Four shillings, or seven, and more than that to spend them on.

town briefing
    ---
        "Downhill," says the Harbourmaster.
        ||||
        You wait.
        ||||
        "Buy what you need before you go, because there are no shops. And you might ask about. Nobody walks out of
        a position after four thousand million years without a reason, and I am told it is not the pay."
    --> town quay
        Go out to the quay

town quay
    // Players come back here often, so it is described once and after that only glanced at.
    % sight = {random 1, 4}
    ? ![knows the place]
        _ knows the place
        ---
            Forty boats lie on their sides in the harbour like cows before rain. The fishermen have come down at the
            usual time and are standing in the usual places. Along the quay are Hocking's the chandler, the Grand
            Marine Hotel and a notice board; Capstan Lane climbs away behind them.
    ? [sight] = 1
        ---
            On the quay, a man who has fished from the same bollard for thirty years has seen no reason to stop.
    ? [sight] = 2
        ---
            Below the quay, the ferry is running as a walk. The fare is the same.
    ? [sight] = 3
        ---
            The lifeboat crew go by along the quay with a wheelbarrow, in case anyone should get into difficulties.
    ...
        ---
            On the quay a child is holding a shell to her ear, and shaking it, and trying again.
    % sight = 0
    --- ? ![gull is settled]
        On the roof of the fish market, a gull the size of a spaniel is sitting on somebody's purse.
    --> town shop
        Go into Hocking's
    --> town hotel
        Look in at the Grand Marine
    --> town notices
        Read the notice board
    --> town lane
        Walk up Capstan Lane
    --> town roof ? ![gull is settled]
        See about that gull
    --> town slipway
        Go down the slipway, after the Sea

town notices
    ---
        There are three notices, and a drawing pin held in reserve.
        ||||
        <display>TIDE TABLE. High water twice daily, by arrangement with the Moon.</display>
        ||||
        <display>BYLAW 9. A bailiff may take into his or her keeping any witness in danger of being eaten.</display>
        ||||
        <display>IMPROVEMENTS. No. 1, Sea Wall, was pulled down on Monday to make room for a view.
        The tenant has been put in the almshouse, Capstan Lane.</display>
    --> town quay
        Turn back to the quay

town shop
    ---
        Mr Hocking has sold nothing that floats since Tuesday, and follows you along the counter with his whole face.
    --- ? [shillings] = 0
        Then he hears that your pocket has stopped clinking, and goes back to dusting the anchors.
    --> town boathook ? [shillings] >= 4 and ![has boathook]
        A boathook, for winning arguments (4 shillings)
        % shillings = [shillings] - 4
        _ has boathook
    --> town lamp ? [shillings] >= 2 and ![has lamp]
        A storm lamp, for avoiding them (2 shillings)
        % shillings = [shillings] - 2
        _ has lamp
    --> town pasty ? [shillings] >= 1 and [pasties] < 2
        A pasty, to restore the nerve (1 shilling)
        % shillings = [shillings] - 1
        % pasties = [pasties] + 1
    --> town quay
        Leave the shop

town boathook
    ---
        Seven feet of ash, with a brass question mark on the end. "Adds one to anything you care to swing it at,"
        says Mr Hocking, ducking as you turn round.
    --> town shop
        Look at what else he has

town lamp
    ---
        "There's wrecks out there that have never been aired," says Mr Hocking, trimming the wick. "You'll want to
        see what you're about to tread on, and so will it."
    --> town shop
        Look at what else he has

town pasty
    ---
        You ask what is in it. "Three points of nerve," says Mr Hocking, "and swede."
    --> town shop
        Look at what else he has

town hotel
    ? [has lobster]
        ---
            The head waiter is altering the menu with a ruler and a red pen. He does not look up.
    ...
        ---
            The dining room has drawn its curtains, so that the guests shall not see the mud. In a tank by the door
            is the last salt water in Pellow, and in the water is a lobster, dark blue and very old, reading the menu
            backwards through the glass.
            ||||
            "Mrs Oake," she says. "Sixty years at the bar. The sand bar, but the principles are the same. I see you
            have a summons, and I see that I am Saturday. We might be of use to one another."
    --> town waiter ? ![has lobster]
        Call the head waiter
    --> town quay
        Go back to the quay

town waiter
    ---
        "The lobster is three shillings," says the head waiter, "or three and six with butter. She cannot leave the
        premises otherwise. Unless, of course, there is some *bylaw*." He smiles. Nobody has ever known the number.
    --> town lobster ? [shillings] >= 3
        Pay three shillings, without butter
        % shillings = [shillings] - 3
    ==> town bylaw
        @ name = bylaw
        Quote the number of the bylaw
    --> town quay
        Say that you will look it up

town bylaw
    ? [bylaw] = 9 or [bylaw] = 'nine' or [bylaw] = 'bylaw 9' or [bylaw] = 'bylaw nine'
        $ bylaw = quoted
        ->> town lobster
    $ bylaw = quoted
    ---
        "That one," says the head waiter, "concerns the beating of carpets."
    --> town waiter
        Try again
    --> town quay
        Go and find where the bylaws are posted

town lobster
    _ has lobster
    ---
        The head waiter rolls up one sleeve as though it were somebody else's. Mrs Oake is handed over in an ice
        bucket, with a pint and a half of the tank.
        ||||
        "My fee is to be put back where I was found," she says. "Carry me level, and don't admit anything."
    --> town quay
        Carry her out

town roof
    ---
        The purse is the Harbourmaster's own, taken in June with a sandwich, and there is a reward of three shillings.
        You climb the ladder. The gull stands up, and goes on standing up for longer than you expected.
        ||||
        The Bailiff's Handbook gives one line to violence: *Swing when the other party is off guard, and duck when
        it rears.*
    --> fight
        Demand the purse
        $ foe = the gull
        $ foe rears = The gull rears back with both wings out, like a man describing a fish.
        $ foe idles = The gull is looking at something in the next parish.
        $ after win = town purse
        $ after loss = town gutter
        $ after retreat = town ladder
        % foe nerve = 2
    --> town quay
        Climb down again

town purse
    _ gull is settled
    % shillings = [shillings] + 3
    % nerve = 6
    ---
        The gull walks to the end of the roof and steps off, as if it had been meaning to for some time. The
        Harbourmaster pays you three shillings out of the purse, gives you a mug of tea, and asks after the sandwich.
    --> town quay
        Return to the quay, restored

town gutter
    _ gull is settled
    % nerve = 6
    ---
        You come to in a crate of sawdust. The gull has left for the coast, wherever that now is, and taken the purse.
        Somebody gives you tea until you can remember your rank.
    --> town quay
        Get up

town ladder
    % nerve = 6
    ---
        You go down the ladder without using many of the rungs, and breathe until you feel better. The gull sits down.
    --> town quay
        Straighten your collar

town lane
    ---
        Capstan Lane goes up in steps, between houses that all lean round each other to see the water. At the top
        are the chapel, the gasworks, and, behind the gasworks, the almshouse.
    --> town chapel
        Try the chapel
    --> town almshouse
        Call at the almshouse
    --> town quay
        Go down to the quay

town chapel
    ---
        The minister is on a stepladder, taking *For Those in Peril* off the hymn board. He thinks it is a judgement,
        but has not settled on what.
        ||||
        "We have always been perfectly correct with the Sea," he says. "We bless it every August. We ask it for fish,
        and for calm, and to give people back." He turns a number over in his hands. "I don't know that anyone ever
        spoke to it without asking for something. Except old Mrs Trewin, and she's not chapel."
    --> town lane
        Leave him to it

town almshouse
    ? [has jar]
        ---
            Mrs Trewin is asleep in her chair, which she has turned to face the way the harbour would be.
    ...
        ---
            Mrs Trewin has been given a clean room with a view of the gasholder. Until Monday she lived at No. 1, Sea
            Wall, where the spray kept the windows salted. She has already poured you a cup.
            ||||
            "If it's about the rent, it's been pulled down," she says.
    --> town tea ? ![has jar]
        Sit down and drink it
    --> town lane
        Go back to the lane

town tea
    ---
        She tells you about her sister's leg, the price of coal, and her husband Tom, purser of the *Punctual*, which
        is forty-one years overdue. She tells you about her sister's other leg. The gasholder sinks an inch.
        ||||
        None of this is evidence. She lifts the pot and looks at you.
    --> town second cup
        Have a second cup
    --> town lane
        Plead official business

town second cup
    _ has jar
    _ knows why
    ---
        "I used to open the window last thing and say goodnight," she says. "The first ten years it was to Tom. After
        that it was more to whoever had him. You get used to a person. Every night, I never missed, and then Monday
        they'd put me in here, and I wasn't going to say it to *that*."
        ||||
        You both look at the gasholder. You think about what day comes after Monday.
        ||||
        She takes down an empty jam jar, says one word into it, and screws the lid on quickly. "It's only the one,"
        she says. "Give it to whichever of them you think."
    --> town lane
        Put the jar in your inside pocket

town slipway
    ---
        The slipway runs down green and greasy, and stops. There is a turnstile, put up on Wednesday, and a boy who
        says that admission to the seabed is whatever you've got. It only turns one way.
    --> flats arrival
        Go through, and leave the town behind
        % shillings = 0
        _ gull is settled = false
        _ knows the place = false
    --> town quay
        Not yet

// ACT TWO: the flats. Everything here is optional, and everything here can be used in evidence.

flats arrival
    ---
        The first mile is prams and bottles. The second is anchors. After that you are walking on ribbed sand that
        nobody has ever seen dry, and it ticks as it drains, all round you, like a shop full of watches.
        ||||
        When you look back, Pellow is standing on top of a hill.
    --> flats buoy
        Keep going downhill

flats buoy
    ? ![knows the place]
        _ knows the place
        ---
            A bell buoy lies on its side at the end of its slack chain, and does for a signpost. To the north is a
            steamer, sitting upright on the sand. To the south is a long grey hill, which sighs. Nearer by, a man in
            a checked suit is hammering in pegs. West, the ground simply ends.
    ? {random 1, 2} = 1
        ---
            You follow your own footprints back to the buoy. A small flatfish has moved into one of them.
    ...
        ---
            The wind rolls the buoy over an inch, and it clears its throat to warn you of the shallows.
    --> flats wreck
        Go north to the steamer
    --> flats whale
        Go south to the hill
    --> flats pegs
        Speak to the man in the suit
    --> flats picnic ? [pasties] > 0 and [nerve] < 6
        Sit on the buoy and eat a pasty
    --> flats edge
        Go west to the edge

flats picnic
    % pasties = [pasties] - 1
    % nerve = [nerve] + 3
    ---
        You eat it from one end, with your feet in what the chart calls eleven fathoms. It is mostly swede, and you
        feel a great deal better.
    --> flats buoy
        Brush off the crumbs

flats pegs
    ---
        "Mind the drawing room," says the man. You step over a piece of string. He is Mr Gudgeon, of Gudgeon Estates,
        and this is Marine Parade: nine hundred villas, each with a damp course.
        ||||
        He has seen the blue paper. "Now, that's a worrying thing for an investor to look at. What would a person
        have to do to see it mislaid?"
    --> flats offer
        Ask what he has in mind
    --> flats buoy
        Leave by the front door

flats offer
    ---
        "Two hundred pounds and a corner plot." He shows you the money, which is real, and the plot, which has a
        starfish on it. "Nobody's hurt. The fishermen can be gardeners. And between ourselves, has it ever struck you
        that it might be *happier* where it is?"
        ||||
        You earn nineteen shillings a week.
    --> end sold
        Hand him the summons
    --> flats buoy
        Say that it is not yours to sell

flats whale
    ? [helped whale]
        ---
            The whale lies in her trench with her eyes shut, blowing small, contented bubbles.
    ...
        ---
            The hill opens an eye. "I was asleep," says the whale. "One does think someone might have said."
            ||||
            Her back is cracking like old paint. Thirty yards off, behind a bank of shingle, is a pool that would
            run down and cover her if there were a way through. It would be quick work with a boathook. By hand it
            would cost you two points of nerve, and your cuffs.
        --- ? ![has boathook] and [nerve] <= 2
            You have not that much to spare.
    --> flats channel ? ![helped whale] and [has boathook]
        Rake a channel with the boathook
    --> flats channel ? ![helped whale] and ![has boathook] and [nerve] > 2
        Dig a channel by hand
        % nerve = [nerve] - 2
    --> flats gossip
        Ask her about the Sea
    --> flats buoy
        Go back to the buoy

flats channel
    _ helped whale
    ---
        The last stones go by themselves. The water comes down in a brown rope, finds the hollow she has made by
        lying there, and fills it to the blowhole.
        ||||
        Nothing is said for some time. "Tell her that Winifred is being looked after," says the whale. "She won't
        have thought. She never does, when she's upset, and then she's sorry for a century."
    --> flats buoy
        Wring out your cuffs and go

flats gossip
    ---
        "Don't tell her she's *needed*. Everybody needs her, it's all she ever hears. Ask her what's wrong, and then
        stop talking." The eye rolls up to the afternoon sky, where there is a thin white paring of something. "That's
        the only friend she's got, and it's never once been down to see her. Just pulls."
    --> flats whale
        Thank her

flats wreck
    ---
        The *Punctual* has weed to the top of her funnel and a hole in her side you could drive a cart through. It
        leads to the hold, and is very black. Up on deck, behind a little brass grille, somebody is stamping things.
    --> flats purser
        Climb up to the grille
    --> flats hold ? ![has ledger]
        Go into the hold
    --> flats buoy
        Go back to the buoy

flats purser
    ---
        The purser has been drowned for forty-one years and has kept his collar clean. His name is on a plate:
        T. TREWIN.
    ? [has ledger]
        ---
            "You'll find it all in order," he says, nodding at the ledger. "Read her the last column."
    ...
        ---
            "I do the Sea's accounts now," he says. "All that Pellow's had from her, and all she's had back. It would
            do your case good to show you'd read it. But the ledger's in the hold, and so is a crab, and I don't go
            down there for anybody." He straightens a pen. "You'll be from the town. I don't suppose there's any post."
    --> flats post ? [has jar]
        Give him the jam jar
    --> flats wreck
        Climb down

flats post
    _ has jar = false
    _ tom has heard
    ---
        He unscrews the lid beside his ear. You look at the funnel until it is over.
        ||||
        "She's got older," he says, delighted. "It never got down this far, you know. The Sea kept them all, I think
        she thought they were hers." He puts the lid back on and stands the jar among his rubber stamps.
    ? ![has ledger]
        _ has ledger
        ---
            Then he goes below. There is a short noise, like a dresser falling over, and he comes back with a ledger
            and a torn sleeve.
    --> flats wreck
        Leave him with the jar

flats hold
    ? [has lamp]
        ---
            The lamp shows you eight hundred chamber pots, consigned to Lisbon, and a clear way between them. At the
            far end a crab as wide as a door is asleep beside a ledger.
    ...
        ---
            You cannot see your hand. You take one step, and what sounds like eight hundred chamber pots go over, one
            after another. Something at the far end gets up on a good many legs. By the light of the hole you make
            out a crab as wide as a door, with a ledger under it.
    --> flats ledger ? [has lamp]
        Tiptoe over and take the ledger
    --> fight
        Have it out with the crab
        $ foe = the crab
        $ foe rears = The crab rears up and lifts its big claw, like an auctioneer.
        $ foe idles = The crab is picking something out of its mouth.
        $ after win = flats crab beaten
        $ after loss = end lost
        $ after retreat = flats wreck
        % foe nerve = 4
    --> flats wreck
        Back out

flats crab beaten
    ---
        The crab folds itself up, leg by leg, like a card table, and indicates that it was only minding the book for
        a friend.
    --> flats ledger
        Pick up the ledger

flats ledger
    _ has ledger
    ---
        You open it in the daylight. *To Pellow: herring, 900 million. Salt. Sand, for castles. Ozone. Somewhere to
        look.* It goes on for six hundred pages.
        ||||
        The last column is on the back cover. *From Pellow: drains.* And under that, in pencil: *Goodnights, 14,975.*
    --> flats wreck
        Put it under your arm

flats edge
    ---
        This is the edge of the continental shelf. It has a lip, like a table. A flight of wet steps goes down the
        face of it, and far below, where it is already night, something very large is keeping quiet on purpose.
        ||||
        You will not have the legs to climb back for anything.
    --> deep steps
        Go down
    --> flats buoy
        Turn back while you can

// ACT THREE: the deep. A door, and then a conversation in which the Sea's warmth is counted.

deep steps
    ? [has lamp]
        ---
            There are eleven thousand steps, and the lamp finds you every one. Small transparent people come out of
            the rock to look at it, and compare it with their own.
    ? [nerve] > 1
        % nerve = [nerve] - 1
        ---
            There are eleven thousand steps. In the dark you take about forty of them at once, and lose a point of nerve.
    ...
        ---
            There are eleven thousand steps. In the state you are in, you go down them sitting.
    _ has lamp = false
    _ knows the place = false
    % guesses = 3
        @ min = 0
        @ max = 3
    ---
        At the bottom is a green front door, with a boot scraper.
    --> deep door
        Knock

deep door
    ---
        A conger eel in a porter's cap is looking out through the letter box. "Madam is at home to one party only,"
        he says, "and to friends of that party. I am to put it like this."
        <poem>
            She never calls. She never writes.
            She wastes away for fourteen nights,
            grows round, and still she stays away;
            yet Madam's up for her twice a day.
        </poem>
        "Name the party. You have [guesses] {if [guesses] = 1, 'guess', 'guesses'}."
    ==> deep answer
        @ name = party
        Name the party
    --> deep porter
        Ask if there is another way in

deep answer
    ? [party] = 'moon' or [party] = 'the moon' or [party] = 'a moon' or [party] = 'moon.' or [party] = 'the moon.'
        $ party = named
        ->> deep welcome
    % guesses = [guesses] - 1
    ? [party] = 'tide' or [party] = 'the tide' or [party] = 'sun' or [party] = 'the sun'
        ---
            "Warm," says the conger, against his will. "But who is it that Madam rises *for*? Think of nights."
    ? [party] = 'mrs trewin' or [party] = 'trewin'
        ---
            The conger glances over what would be his shoulder. "We do not mention that name at present. Higher up."
    ...
        ---
            "No," says the conger, and enjoys it.
    $ party = named
    ? [guesses] > 0
        --> deep door
            Think again
    ...
        --> deep porter
            That was your last guess

deep welcome
    ---
        "Any friend of the Moon's," says the conger sourly, and draws the bolts with his teeth.
    --> deep hall
        Wipe your feet

deep porter
    ---
        "Persons not known to Madam may leave a card," says the conger. He looks at the summons. "That would do. You
        would not get it back. Otherwise there is getting past me." He pours a few more yards of himself out of the
        letter box, to give you the idea.
    --> deep card
        Give up the summons
    --> fight
        Get past him, and never mind the riddle
        % guesses = 0
        $ foe = the conger
        $ foe rears = The conger rears into the shape of an S, and his cap slides over one eye.
        $ foe idles = The conger has got himself in a half hitch and is working out which end to pull.
        $ after win = deep conger beaten
        $ after loss = end lost
        $ after retreat = deep porter
        % foe nerve = 5
    --> deep door ? [guesses] > 0
        Hear the riddle again

deep card
    _ has summons = false
    ---
        He reads it through, moving his lips, and eats it. "I shall say that you are a Mr or Miss Forthwith," he says.
    --> deep hall
        Follow him in

deep conger beaten
    ---
        You leave him tied to the boot scraper with a round turn and two half hitches, the only knot you know. The
        door turns out not to have been locked.
    --> deep hall
        Go in

deep hall
    % guesses = 0
    % nerve = 6
    % pasties = 0
    _ has boathook = false
    % warmth = 0
        @ min = 0
        @ max = 4
    ---
        You leave your outdoor things in the hall, on a stand made from a narwhal, and open the parlour door.
        ||||
        She has got all of herself into one armchair. It is like looking at a small, stout woman through the wrong
        end of four miles of green glass. A shoal of mackerel turns over behind her forehead. She is doing a jigsaw
        of the sky, and does not look up.
    --> parlour opening
        Clear your throat

parlour opening
    ---
        "Well?" says the Sea. The fire irons hum with it.
    --> parlour needed
        "Madam, the town needs you."
    --> parlour listening
        "What's wrong?"

parlour needed
    ---
        "Does it," says the Sea. Ice forms on the inside of her, with a creak. She tries a piece of the jigsaw in
        three places where it plainly does not go.
    --> parlour grievance
        Wait for the thaw

parlour listening
    ---
        "Nothing," says the Sea.
        ||||
        The clock ticks. A turbot goes slowly across her, from left to right.
    --> parlour silence
        Say nothing
    --> parlour needed
        "Oh, good. Because the town needs you."

parlour silence
    % warmth = [warmth] + 1
    ---
        It takes about a quarter of an hour.
        ||||
        "There was somebody who used to say goodnight," says the Sea. "That's all. It's of no consequence. I waited
        until ten past four, and I thought, well, I know when I'm only being kept on for the herring."
    --> parlour grievance
        Nod

parlour grievance
    ---
        "I have been in and out of that harbour twice a day since it was a dent," says the Sea. "I don't suppose
        there's one of you who has the least idea what I do."
    --> parlour accounts ? [has ledger]
        Open the ledger and read it to her
    --> parlour guesswork
        Say that of course you have

parlour accounts
    _ has ledger = false
    % warmth = [warmth] + 1
    ---
        You read her all six hundred pages, and then the word *drains*, and you do not put any expression into it.
        You say that the town would appear to be in arrears.
        ||||
        "He's left out the whelks," says the Sea. But she has put down the jigsaw.
    --> parlour news
        Close the book

parlour guesswork
    _ has ledger = false
    ---
        "Fish," you say. "And, well. Boats." You make a small up-and-down movement with your hand.
        ||||
        The Sea watches the hand until you put it away.
    --> parlour news
        Change the subject

parlour news
    ---
        "I suppose everyone is managing," she says. "Not that I ask."
    --> parlour winifred ? [helped whale]
        "Winifred is being looked after."
    --> parlour managing
        "Oh, splendidly."
    --> parlour villas
        "There's a man putting villas on you."

parlour winifred
    _ helped whale = false
    % warmth = [warmth] + 1
    ---
        "*Winifred*," says the Sea, and goes white all along the top. "Oh, I never thought. She was having her nap."
        She looks at the state of your cuffs, and moves a pile of icebergs off the other chair so that you can sit down.
    --> parlour plea
        Sit

parlour managing
    _ helped whale = false
    % warmth = [warmth] - 1
    ---
        "I am *so* glad," says the Sea. A small iceberg calves from her shoulder and lands in the fender.
    --> parlour plea
        Come to the point

parlour villas
    _ helped whale = false
    ---
        "Let him," says the Sea. "I have had Atlantis. I can wait until he's done the gardens."
    --> parlour plea
        Come to the point

parlour plea
    ---
        "You had better say what you came to say." ||||
    ? [warmth] = 4
        ---
            She has turned her chair to face you, and is steaming slightly. She would take your bare word for anything.
    ? [warmth] = 3
        ---
            You could paddle in her now. She would believe good news, if it came with proof.
    ? [warmth] = 2
        ---
            She is about as warm as Whitsun. She might talk terms, but she is not ready to be moved, and she keeps
            looking to see whether you have brought any papers.
    ...
        ---
            There is a skin of ice on her. Neither law nor sentiment is going to get through it.
    --> parlour jar ? [has jar]
        Open the jam jar
    --> parlour explanation ? [knows why]
        Tell her what became of Mrs Trewin
    --> parlour counsel ? [has lobster]
        Let Mrs Oake address her
    --> parlour vacancy
        Offer to say goodnight to her yourself
    --> parlour summons ? [has summons]
        Take out the summons
    --> end dry
        Say that you are sorry to have troubled her

parlour jar
    _ has jar = false
    ---
        The lid sticks, and then gives. "*Goodnight*," says Mrs Trewin, in the middle of the room, a little crossly,
        with a kettle going somewhere behind her.
        ||||
        Every fish in the Sea stops swimming. ||||
    ? [warmth] >= 3
        --> end goodnight
            Explain about the gasholder
    ...
        % warmth = [warmth] + 1
        ---
            "Anyone can get hold of a jar," she says at last. "You only brought it because you want something." But she
            keeps the jar, and she is a degree or two warmer.
        --> parlour plea
            Try something else

parlour explanation
    ---
        You tell her about No. 1, Sea Wall, and the view, and the room behind the gasworks. ||||
    ? [warmth] = 4
        ---
            "She didn't *stop*," says the Sea slowly. "She was *moved*."
        --> end goodnight
            Stand well back
    ...
        ---
            "That is just what a bailiff would say," says the Sea. "I dare say it's been taken down in a notebook."
        --> parlour plea
            Try something else

parlour counsel
    ---
        You set the ice bucket on the jigsaw. Mrs Oake hooks both claws over the rim and speaks for fifty minutes
        without a note, on the theme that what has been taken for granted was never, in law, granted. ||||
    ? [warmth] >= 2
        ---
            "Could I have that in writing?" says the Sea.
        --> end settled
            Take out your pen
    ...
        ---
            "Very nice, Muriel," says the Sea. "But I don't care for your client."
        --> parlour plea
            Pick up the bucket

parlour vacancy
    ---
        "From up there? You'd keep it up for a fortnight, and then you'd have a cold, or get married." She fits a
        piece of cloud into another piece of cloud. "I should want you where I could see you. There's a room over the
        hall. It would be for good, you understand. You'd get used to the breathing."
    --> end lodger
        Take the room
    --> parlour plea
        Ask for a moment to think

parlour summons
    ---
        You take out the blue paper. The Sea looks at it, and for the first time properly at you.
        ||||
        "If you touch me with that I shall have to obey it," she says. "I have always respected the law; I do
        gravity every day. But I should read the last word again, if I were you, and think how much of me there is."
    --> end served
        Touch her with it
    --> parlour second thoughts
        Tear it up

parlour second thoughts
    _ has summons = false
    % warmth = [warmth] + 1
    ---
        It is good paper, and takes some tearing. You have now committed an offence. The Sea watches the pieces fall.
        ||||
        "Nobody has ever broken the law for me," she says. "Only in me."
    --> parlour plea
        Start again

// THE FIGHT. Whoever starts one names the foe, and the stations to go to after a win, a loss and a retreat.

fight
    // "fight swing" and "fight duck" jump back here, so that a round and its result take one turn.
    ? [roll] > 0
        --- dice
            You need [needed] or more, and roll [roll]. ||
        ---
            [report] ||||
    // One die does for the whole round: the foe rears at the outset, and again after a 3 or a 6.
    _ rearing = [roll] mod 3 = 0
    % roll = 0
    % needed = 0
    $ report = nothing
    ? [foe nerve] = 0
        --> fight over
            Stand over [foe]
    ? [nerve] = 0
        --> fight over
            Sit down suddenly
    ...
        ---
            {if [rearing], [foe rears], [foe idles]}
        --- ? [nerve] <= 2
            **Your nerve is nearly gone.** The Handbook sees no disgrace in withdrawing, or in lunch.
        --> fight swing
            Swing {if [has boathook], 'the boathook', 'the Handbook'}
        --> fight duck
            Duck
        --> fight pasty ? [pasties] > 0 and [nerve] < 6
            Eat a pasty
        --> fight over
            Withdraw

fight swing
    % roll = {random 1, 6}
    % needed = {if [rearing], 5, 4} - {if [has boathook], 1, 0}
    ? [roll] = 6
        % foe nerve = [foe nerve] - 2
        $ report = You catch [foe] with the full majesty of the law. It counts double.
    ? [roll] >= [needed]
        % foe nerve = [foe nerve] - 1
        $ report = You fetch [foe] {if [roll] = 5, 'a sound, official blow', 'what the Handbook calls a reminder'}.
    ? [rearing]
        % nerve = [nerve] - 2
        $ report = You step in just as [foe] comes down, and get all of it. That is two points of nerve.
    ...
        % nerve = [nerve] - 1
        $ report = {if [roll] = 1, 'You hit your own ankle, and [foe] waits politely', 'You miss, and [foe] does not'}.
    ->> fight

fight duck
    % roll = {random 1, 6}
    % needed = {if [rearing], 3, 4}
    ? [roll] < [needed]
        % nerve = [nerve] - 1
        $ report = You duck into the very place that [foe] had in mind.
    ? [rearing]
        % foe nerve = [foe nerve] - 1
        $ report = You duck, and [foe] goes over you and hits the scenery.
    ...
        $ report = You duck. Nothing was coming, and you both feel the awkwardness of it.
    ->> fight

fight pasty
    % pasties = [pasties] - 1
    % nerve = [nerve] + 3
    _ rearing = false
    ---
        You hold up one finger and eat. Even [foe] knows better than to interrupt a public servant at lunch.
    --> fight
        Resume

fight over
    _ rearing = false
    $ foe = nobody
    $ foe rears = nothing
    $ foe idles = nothing
    // A target in brackets is computed: it is whatever the string holds.
    ->> [after win] ? [foe nerve] = 0
    % foe nerve = 0
    ->> [after loss] ? [nerve] = 0
    ->> [after retreat]

// THE ENDINGS.

end goodnight
    ---
        She comes home that evening at a walking pace, carrying you in the crook of a wave, and picks up the boats
        one at a time. She does not stop at the quay. She goes up Capstan Lane, a step at a time, wetting nobody's
        mat, round the gasworks, and stands outside the almshouse, eleven feet deep, until a window opens.
        ||||
        "There you are," says Mrs Trewin. "Goodnight, then."
        ||||
        After the third night of this the council rebuilds No. 1, Sea Wall, in a week. ||||
    --- ? [tom has heard]
        These days she says it twice, and the second one is passed down.
    --- ? [has lobster]
        Mrs Oake is put back where she was found, and sends in a bill anyway.
    ---
        You are reprimanded for failing to serve a summons. Wherever you go in the world, for the rest of your life,
        you have a very smooth crossing. ||||
    --- ending
        High water. This is the best of the eight endings.

end settled
    ---
        The Treaty of Pellow runs to ninety clauses. The Sea is to resume her duties. The town is to do something
        about the drains, to say thank you for each herring, and to let her have Wednesday afternoons.
        ||||
        It works well enough. At ten every night a councillor goes to the end of the quay and reads out "Goodnight"
        from a card, and the Sea, who knows the difference, says nothing and comes in on time. Mrs Oake takes silk. ||||
    --- ending
        Settled out of court. This is one of eight endings.

end served
    ---
        The last word is *forthwith*.
        ||||
        She delivers all the missed high waters together, at twenty past six. Nobody is drowned, because she is
        careful to put everyone on a roof. The fleet is in the chapel, the chapel is in the bowling green, and the
        Grand Marine Hotel is reported off Ushant with its curtains drawn.
        ||||
        You are found in the top of an elm, holding the receipt. It is perfectly in order, and you are promoted. ||||
    --- ending
        Duly served. This is one of eight endings.

end lodger
    ---
        The tide comes into Pellow on Saturday morning, with your resignation on it in a bottle.
        ||||
        The room over the hall is dry, in the sense that you stop noticing. You do the edges of the jigsaws and she
        does the sky. On Sundays Mr Trewin comes down for cribbage. Last thing every night you put your head round the
        parlour door and say it, and up above, on every beach in the world, one wave comes in a little more gently
        than the rest. ||||
    --- ending
        A permanent position. This is one of eight endings.

end dry
    ---
        It is eleven thousand steps, and then the walk. You report that the party could not be found at that address.
        ||||
        Pellow goes in for potatoes, which come up ready salted. The lighthouse is kept on, to warn people of the
        field. Some evenings you take a chair down to the end of the slipway and go over what you might have asked,
        and whom, and whether you should have had a second cup. ||||
    --- ending
        Low water. This is one of eight endings.

end sold
    ---
        Your villa is called *Dunservin*. It has a bay window, and you are sometimes sorry that there is no bay.
        ||||
        You have eleven very comfortable years. Then one night, putting out the cat, you say "Goodnight" to nobody in
        particular, rather loudly, facing west. A long way off, something sits up. ||||
    --- ending
        A corner plot. This is one of eight endings.

end lost
    ---
        Your nerve goes all at once, like a deck chair. When you can take an interest again you have been labelled,
        and put on a shelf in a cave with the other things that have been lost at sea: between a figurehead and
        some four million left boots.
        ||||
        You may be claimed at any time by the Harbourmaster, in person. She sends the senior bailiff, but he has a knee. ||||
    --- ending
        Lost property. This is one of eight endings.

end resigned
    ---
        The Harbourmaster looks at your knee, and then at you, and takes back the four shillings one at a time.
        ||||
        You go to live with an aunt in the Midlands. It is a long, dry, blameless life, and you never find out what
        it was all about. ||||
    --- ending
        Excused duty. This is the shortest of the eight endings.

// THE INCLUDES. Nothing links to these stations: they add themselves to the stations that their patterns match.

status line
    +++
        @ process = before
        town *
        flats *
        deep * ? [qmlStation] <> 'deep hall'
    --- status
        Nerve [nerve] of 6
        {if [shillings] > 0, '· shillings [shillings]'}
        {if [pasties] > 0, '· pasties [pasties]'}
        {if [has boathook], '· boathook'}
        {if [has lamp], '· lamp'}
        {if [has jar], '· jam jar'}
        {if [has ledger], '· ledger'}
        ||||

score line
    +++
        @ process = before
        fight*
    --- status
        Nerve: you [nerve] · [foe] [foe nerve] ||||

companion
    +++ ? [has lobster]
        town roof
        town slipway
        town tea
        flats arrival
        flats offer
        flats purser ? [has jar]
        deep door ? [guesses] < 3
        parlour listening
        parlour summons
    --- aside
        ||||
    --- aside ? [qmlStation] = 'town roof'
        "I knew its mother," says Mrs Oake from the bucket. "She dropped me on a promenade."
    --- aside ? [qmlStation] = 'town slipway' and ![knows why]
        "We have no motive," says Mrs Oake. "Something happened in this town on Monday. I should want to know what."
    --- aside ? [qmlStation] = 'town slipway' and [knows why]
        "We have a motive and an exhibit," says Mrs Oake. "I have won with less. Spend your change first."
    --- aside ? [qmlStation] = 'town tea'
        "They never come to it on the first cup," murmurs Mrs Oake.
    --- aside ? [qmlStation] = 'flats arrival'
        "I was born under that mangle," says Mrs Oake. "It all seems so much smaller."
    --- aside ? [qmlStation] = 'flats offer'
        "I am obliged to tell you that it is a good offer," says Mrs Oake, "and that I can reach your thumb."
    --- aside ? [qmlStation] = 'flats purser'
        "That jar is our best evidence," says Mrs Oake, very low. "We could win without it, if we did all else right."
    --- aside ? [qmlStation] = 'deep door'
        "Thin, then round, and keeps her distance," says Mrs Oake. "It was on the tide table, if you read the small print."
    --- aside ? [qmlStation] = 'parlour listening'
        From the bucket, a claw takes hold of your sleeve, and keeps hold.
    --- aside ? [qmlStation] = 'parlour summons'
        "The word is *forthwith*," whispers Mrs Oake. "I do not advise it."

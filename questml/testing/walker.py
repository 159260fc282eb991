"""The guided walker: short runs from rare positions, toward what has not been seen."""

from questml.analysis import survey
from questml.model.quest import Place
from questml.testing.aims import Aim, Compass, aims_of_checks, aims_of_edits, aims_of_rules
from questml.testing.archive import Archive, Ladder
from questml.testing.playing import OUTSET, Player, Spot, Stride
from questml.testing.rolling import FittingDice
from questml.testing.witness import Move

# A run ends after so many moves without news, or so many in all. No way grows longer than _DEEPEST.
_PATIENCE = 12
_LONGEST_RUN = 120
_DEEPEST = 20_000


def play_at_random(player: Player, most_moves: int) -> Spot:
    """One game as a player without any plan would have it: fair dice, any choice, any of the answers."""
    spot = player.turn(OUTSET, None, FittingDice((), player.faces.fair))
    while spot.offers and spot.depth < most_moves:
        move = _with_answer(player, spot, player.random.randrange(len(spot.offers)) + 1)
        spot = player.turn(spot, move, FittingDice((), player.faces.fair))
    return spot


def _with_answer(player: Player, spot: Spot, number: int) -> Move:
    return Move(number, player.random.choice(player.answers(spot, number)) if spot.offers[number - 1].input else "")


class Walker:
    def __init__(self, player: Player) -> None:
        self.archive = Archive(player)
        self._player = player
        self._random = player.random
        self._compass = Compass(player.quest)
        self._ladders: dict[Aim, Ladder] = {}
        # What the writer has asked about gets as much effort as all the checks together.
        self._asked = list(aims_of_rules(player))
        self._asked += aims_of_edits(player.quest, player.against.old) if player.against else ()
        self._checks: list[Aim] = []
        self._sites = {id(site.station): site for site in survey(player.quest).sites}
        self._events_known = 0

    def run(self) -> None:
        random = self._random
        aim = self._pick_aim() if random.random() < 0.6 else None
        ladder = aim and self._ladders.setdefault(aim, Ladder(random))
        spot = ladder.pick() if ladder and random.random() < 0.85 else self.archive.pick()
        if spot is None or spot.depth > _DEEPEST or random.random() < 0.03:
            spot = self._player.turn(OUTSET, None, FittingDice((), self._player.faces.loaded))
            self.archive.note(spot)
        self._walk(spot, aim)

    def _walk(self, spot: Spot, aim: Aim | None) -> None:
        player, random = self._player, self._random
        # A run with habits does at each station what it did there before, which is how loops get ground out.
        habit_strength, habits = random.choice((0, 0, 0.7, 0.97)), dict[Place, Stride]()
        pick_face = random.choice((player.faces.fair, player.faces.loaded, player.faces.loaded))
        distance = self._compass.distance(aim, spot.scene.position) if aim and spot.scene else (0.0, 0)
        patience = _PATIENCE
        for _ in range(_LONGEST_RUN):
            if not (patience and spot.scene and spot.offers):
                return
            patience -= 1
            place = spot.scene.position.place
            habit = habits.pop(place, None) if random.random() < habit_strength else None
            move, rolls = self._move(spot, habit)
            reached = player.turn(spot, move, FittingDice(rolls, pick_face))
            if self.archive.note(reached):
                patience = _PATIENCE
            if not (reached.scene and reached.offers and reached.last) or (spot.old and not reached.old):
                continue  # A dead end: try something else from the same spot.
            if aim:
                after = self._compass.distance(aim, reached.scene.position)
                if self._ladders[aim].offer(after, reached):
                    patience = _PATIENCE
                if after[0] > distance[0] and random.random() < 0.7:
                    continue
                distance = after
            spot, habits[place] = reached, reached.last

    def _move(self, spot: Spot, habit: Stride | None) -> tuple[Move, tuple[int, ...]]:
        steps = [id(offer.step) for offer in spot.offers]
        if habit and habit.move and habit.choice in steps:
            return Move(steps.index(habit.choice) + 1, habit.move.typed), habit.rolls
        hits = self._player.hits
        index = self._random.randrange(len(steps))
        rarest = min(range(len(steps)), key=lambda each: hits[steps[each]])
        if not hits[steps[rarest]] or self._random.random() < 0.2:
            index = rarest
        return _with_answer(self._player, spot, index + 1), ()

    def _pick_aim(self) -> Aim | None:
        self._take_in_new_stations()
        aims = self._asked if self._asked and (not self._checks or self._random.random() < 0.5) else self._checks
        while aims:
            index = self._random.randrange(len(aims))
            if aims[index].is_open():
                return aims[index]
            self._ladders.pop(aims[index], None)
            aims[index] = aims[-1]
            aims.pop()
        return None

    def _take_in_new_stations(self) -> None:
        """A station's checks become aims once it has run."""
        events = self._player.events
        for (node, _), _ in zip(reversed(events), range(len(events) - self._events_known), strict=False):
            if site := self._sites.pop(node, None):
                self._checks += aims_of_checks(self._player, site)
        self._events_known = len(events)

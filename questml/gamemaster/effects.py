"""What effects do to life, val, the fields and the output."""

from collections.abc import Iterator

from questml.gamemaster.cards import Card
from questml.gamemaster.errors import GameError, Place, quoted
from questml.gamemaster.events import Change, Event, Printed
from questml.gamemaster.game import Creature, Game, Player, character_of, controller_of, in_decimal
from questml.gamemaster.limits import ACTION_EFFECTS, ACTION_OUTPUT, VAL_SIZE
from questml.gamemaster.rules_text import Effect, Kind, Reach

Subject = Player | Creature


class GameOver(Exception):
    """Stops an action at once. What the action did and printed so far stands."""


class Move:
    """One line at work on the game. It gathers the output, which counts only if the whole line succeeds."""

    def __init__(self, game: Game, place: Place) -> None:
        self.game = game
        self.place = place
        self.events: list[Event] = []
        self._characters = 0
        self._effects = 0

    @property
    def output(self) -> str:
        return "".join(event.text for event in self.events if isinstance(event, Printed))

    def change(self, player: Player, quantity: str, new: int, operation: str = "") -> None:
        """Set a player's life, mana or val."""
        if new.bit_length() > VAL_SIZE.most:
            raise self._too_large(player)
        old = getattr(player, quantity)
        if operation or new != old:
            self.events.append(Change(player.name, quantity, old, new, operation))
        self.game.journal.set(player, quantity, new)

    def run_text(self, card: Card, source: Subject, target: Subject | None) -> None:
        for clause in card.clauses:
            self.events.append(clause)
            if clause.effect:
                for subject in self._subjects(clause.effect.reach, source, target):
                    self._apply(clause.effect, card, source, subject)

    def damage(self, dealer: Subject, victim: Subject, amount: int) -> None:
        if isinstance(victim, Player):
            self._damage_player(controller_of(dealer), victim, amount)
        elif victim.alive:
            self.game.journal.set(victim, "damage", victim.damage + amount)
            self._remark(victim, f"has {victim.damage} damage against toughness {victim.card.toughness}")
            if victim.damage >= victim.card.toughness:
                self._remove(victim)

    def _subjects(self, reach: Reach, source: Subject, target: Subject | None) -> Iterator[Subject]:
        if Reach.SOURCE in reach:
            yield source
        if Reach.TARGET in reach and target:
            yield target
        if Reach.PLAYERS in reach:
            yield from self.game.players
        if Reach.CREATURES in reach:
            yield from self.game.creatures()

    def _apply(self, effect: Effect, card: Card, source: Subject, subject: Subject) -> None:
        self._effects += 1
        if self._effects > ACTION_EFFECTS.most:
            raise GameError(ACTION_EFFECTS.exceeded_by("this action"), self.place)
        player = controller_of(subject)
        match effect.kind:
            case Kind.DAMAGE:
                self.damage(source, subject, effect.amount)
            case Kind.DESTROY:
                self._remove(self._creature(subject, effect, card))
            case Kind.SACRIFICE:
                self._remove(self._creature(subject, effect, card))
                self.change(player, "val", 0)
            case Kind.DRAW:
                self._print(player, character_of(player.val) or "NIL", effect.amount)
            case Kind.DISCARD:
                self._print(player, in_decimal(player.val) if effect.amount else "", effect.amount)
            case Kind.GAIN:
                self._gain(player, effect.amount)
            case Kind.LOSE:
                self._lose(player, effect.amount)

    def _creature(self, subject: Subject, effect: Effect, card: Card) -> Creature:
        if isinstance(subject, Creature):
            return subject
        if effect.reach is Reach.TARGET:
            cause = f"cannot {effect.kind.name.lower()} {subject.name}, a player; its target must be a creature"
        else:
            cure = "summon it, then activate it" if card.is_creature else 'a spell can only "sacrifice target creature"'
            cause = f"sacrifices its source, which is {subject.name} and not a creature; {cure}"
        raise GameError(f"{quoted(card.name)} {cause}", self.place)

    def _damage_player(self, dealer: Player, victim: Player, amount: int) -> None:
        if amount >= victim.life:
            raise self._end(f"{victim.name} takes {amount} damage with {victim.life} life")
        if amount > VAL_SIZE.most:
            raise self._too_large(dealer)
        self.change(dealer, "val", dealer.val + (1 << amount), f"+ 2^{amount}")
        if amount:
            self.change(victim, "val", victim.val - amount, f"- {amount}")
            self.change(victim, "life", victim.life - amount, f"- {amount}")

    def _gain(self, player: Player, amount: int) -> None:
        if player.val and amount > VAL_SIZE.most:
            raise self._too_large(player)
        self.change(player, "val", player.val << amount, f"* 2^{amount}")
        self.change(player, "life", player.life + amount, f"+ {amount}")

    def _lose(self, player: Player, amount: int) -> None:
        if amount > player.life:
            raise self._end(f"{player.name} cannot pay {amount} life out of {player.life}")
        self.change(player, "val", player.val * -amount, f"* {-amount}")
        self.change(player, "life", player.life - amount, f"- {amount}")

    def _remove(self, creature: Creature) -> None:
        if creature.alive:
            self.game.remove(creature)
            self._remark(creature, "leaves the field")

    def _print(self, player: Player, text: str, times: int) -> None:
        self._characters += len(text) * times
        if self._characters > ACTION_OUTPUT.most:
            raise GameError(ACTION_OUTPUT.exceeded_by("the output of this action"), self.place)
        self.events.append(Printed(player.name, text * times))

    def _remark(self, creature: Creature, what: str) -> None:
        self.events.append(f"{creature.controller.name}: {quoted(creature.card.name)} {what}")

    def _end(self, cause: str) -> GameOver:
        self.game.journal.set(self.game, "over", True)
        self.events.append(f"{cause}: the game ends")
        return GameOver()

    def _too_large(self, player: Player) -> GameError:
        return GameError(VAL_SIZE.exceeded_by(f"the new val of {player.name}"), self.place)

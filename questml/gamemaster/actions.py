"""The lines that start with `>`: whether each is legal, and which effects it sets off."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from questml.diagnostics import did_you_mean, nearest
from questml.gamemaster.cards import Card
from questml.gamemaster.effects import GameOver, Move, Subject
from questml.gamemaster.errors import GameError, quoted, syntax_error
from questml.gamemaster.game import Creature, Game, Player, mentioned
from questml.gamemaster.words import Sentence, Token, name_key

MOST_MANA = 10


def act(move: Move, sentence: Sentence) -> None:
    if not sentence.tokens or sentence.tokens[0].is_name:
        raise syntax_error('an action starts with a verb, as in > Cast "Spark"', sentence.place)
    verb = sentence.tokens[0].text.capitalize()
    if verb not in VERBS:
        cure = did_you_mean(verb, VERBS) or f"; the verbs are {', '.join(VERBS)}"
        raise GameError(f"unknown verb {quoted(verb)}{cure}", sentence.place)
    with suppress(GameOver):
        VERBS[verb](move, sentence)


def set_turn(move: Move, sentence: Sentence) -> None:
    number = sentence.number()
    if number is None:
        raise syntax_error('a turn needs its number, as in "Turn 3"', sentence.place)
    move.game.journal.set(move.game, "turn", number)
    move.events.append(f"it is turn {number}")


def start_turn(move: Move, player: Player) -> None:
    game = move.game
    game.journal.set(game, "active", player)
    move.events.append(f"{player.name} is active")
    move.change(player, "mana", min(game.turn, MOST_MANA))
    for creature in player.field:
        if not creature.ready:
            game.journal.set(creature, "ready", True)
            move.events.append(f"{player.name}: {quoted(creature.card.name)} is ready")


def _start(move: Move, sentence: Sentence) -> None:
    player = mentioned(sentence.phrase(skip=1), move.game.players)
    if not player:
        name = " ".join(token.text for token in sentence.tokens[1:] if token.text not in ("s", "turn"))
        raise GameError(f"unknown player in {quoted(sentence.text)}{move.game.suggest_player(name)}", sentence.place)
    start_turn(move, player)


def _end(move: Move, sentence: Sentence) -> None:
    game = move.game
    game.journal.set(game, "active", None)
    move.events.append("nobody is active")
    for creature in game.creatures():
        if creature.damage:
            game.journal.set(creature, "damage", 0)
            move.events.append(f"{creature.controller.name}: the damage on {quoted(creature.card.name)} fades")


def _summon(move: Move, sentence: Sentence) -> None:
    player, name, card = _played(move.game, sentence)
    if not card.is_creature:
        raise GameError(f"{quoted(card.name)} is a spell, and only a creature is summoned; cast it", name.place)
    if len(sentence.names) > 1:
        raise syntax_error("Summon takes one card and no target; give each card its own line", sentence.names[1].place)
    _pay(move, player, card, name)
    move.game.summon(card, player)
    move.events.append(f"{player.name}: {quoted(card.name)} enters the field, not ready")


def _cast(move: Move, sentence: Sentence) -> None:
    player, name, card = _played(move.game, sentence)
    _pay(move, player, card, name)
    move.run_text(card, player, _target(move.game, sentence, card))


def _activate(move: Move, sentence: Sentence) -> None:
    player, name, card = _played(move.game, sentence)
    if not card.is_creature:
        raise GameError(f"{quoted(card.name)} is a spell, and only a creature is activated; cast it", name.place)
    if not card.has_effect:
        cause = "every clause of its Effect is ignored" if card.clauses else "give it an Effect"
        raise GameError(f"{quoted(card.name)} has no ability; {cause}", name.place)
    move.run_text(card, player.creature(card.name) or player, _target(move.game, sentence, card))


def _attack(move: Move, sentence: Sentence) -> None:
    names = sentence.names
    victim = names.pop(0) if names and sentence.tokens[1].is_name else None
    if not names:
        raise syntax_error('an attack needs an attacker, as in Attack with "Rat"', sentence.place)
    player, opponents = _sides(move.game, sentence)
    opponent = mentioned(sentence.phrase(skip=1), opponents)
    if victim and not opponent:
        _fight(move, player, names, _find(move.game, victim, opponents))
    else:
        for name in names:
            attacker = _send(move, player, name)
            move.damage(attacker, opponent or opponents[0], attacker.card.power)


def _combat(move: Move, sentence: Sentence) -> None:
    if len(sentence.names) != 2:
        raise syntax_error('Combat takes an attacker and a victim, as in Combat "Rat" "Owl"', sentence.place)
    attacker, victim = sentence.names
    player, opponents = _sides(move.game, sentence)
    _fight(move, player, [attacker], _find(move.game, victim, opponents))


VERBS: dict[str, Callable[[Move, Sentence], None]] = {
    "Turn": set_turn,
    "Start": _start,
    "End": _end,
    "Summon": _summon,
    "Cast": _cast,
    "Activate": _activate,
    "Trigger": _activate,
    "Attack": _attack,
    "Combat": _combat,
}


def _active(game: Game, sentence: Sentence) -> Player:
    if not game.active:
        name = game.players[0].name if game.players else "Ann"
        raise GameError(f"it is nobody's turn; start one first, as in > Start {name}'s turn", sentence.place)
    return game.active


def _played(game: Game, sentence: Sentence) -> tuple[Player, Token, Card]:
    """Who plays, and the card that they play, as named and as defined."""
    if not sentence.names:
        verb = sentence.tokens[0].text.capitalize()
        raise syntax_error(f'{verb} needs the name of a card in double quotes, as in {verb} "Rat"', sentence.place)
    name = sentence.names[0]
    return _active(game, sentence), name, _card(game, name)


def _card(game: Game, name: Token, consequence: str = "") -> Card:
    if card := game.cards.get(name_key(name.text)):
        return card
    close = nearest(name.text, (card.name for card in game.cards.values()))
    cure = "define it in a CARDS block above this line" if close is None else f"did you mean {quoted(close)}?"
    if close and close.casefold() == name.text.casefold():
        cure += " Capitals count in the name of a card"
    raise GameError(f"unknown card {quoted(name.text)}{consequence}; {cure}", name.place)


def _pay(move: Move, player: Player, card: Card, name: Token) -> None:
    if card.cost > player.mana:
        rule = f"a player starts a turn with as much as its number, {MOST_MANA} at most"
        message = f"{quoted(card.name)} costs {card.cost}, {player.name} has {player.mana} mana; {rule}"
        raise GameError(message, name.place)
    if card.cost:
        move.change(player, "mana", player.mana - card.cost, f"- {card.cost}")


def _target(game: Game, sentence: Sentence, card: Card) -> Subject | None:
    played, *names = sentence.names
    player = mentioned(sentence.phrase(skip=1), game.players)
    clause = card.targeting_clause
    if not clause:
        if names or player:
            unwanted = player.name if player and not names else quoted(names[0].text)
            raise GameError(f"{quoted(card.name)} takes no target; leave out {unwanted}", played.place)
        return None
    if len(names) > 1:
        raise GameError(f"{quoted(card.name)} takes only one target, which all its clauses share", names[1].place)
    if names:
        return _find(game, names[0], [player] if player else game.players)
    if not player:
        cure = f'name a player or a creature, as in: on {game.players[-1].name}, or on "Rat"'
        raise GameError(f"{quoted(card.name)} needs a target for {quoted(clause.text)}; {cure}", played.place)
    return player


def _find(game: Game, name: Token, players: Sequence[Player]) -> Creature:
    """The creature that a name means, on the first of these players' fields that has one."""
    for player in players:
        if creature := player.creature(name.text):
            return creature
    card = _card(game, name, ", so it is on no field")
    holder = next((player for player in game.players if player.creature(name.text)), None)
    if holder:
        cause = f"it is on the field of {holder.name}"
    else:
        cause = "it has died, or was never summoned" if card.is_creature else "it is a spell"
    whose = players[0].name if len(players) == 1 else "an opponent" if len(players) < len(game.players) else "anyone"
    raise GameError(f"{quoted(card.name)} is not on the field of {whose}; {cause}", name.place)


def _sides(game: Game, sentence: Sentence) -> tuple[Player, list[Player]]:
    """The active player and their opponents."""
    player = _active(game, sentence)
    opponents = [each for each in game.players if each is not player]
    if not opponents:
        raise GameError(f"the attack has no target, for {player.name} has no opponent; add a player", sentence.place)
    return player, opponents


def _send(move: Move, player: Player, name: Token) -> Creature:
    """The attacker of that name, which stops being ready."""
    attacker = _find(move.game, name, [player])
    if not attacker.ready:
        rule = f"it is new or has attacked, and must wait until {player.name} starts a turn"
        raise GameError(f"{quoted(attacker.card.name)} is not ready; {rule}", name.place)
    move.game.journal.set(attacker, "ready", False)
    move.events.append(f"{player.name}: {quoted(attacker.card.name)} attacks with power {attacker.card.power}")
    return attacker


def _fight(move: Move, player: Player, attackers: Sequence[Token], victim: Creature) -> None:
    for name in attackers:
        attacker = _send(move, player, name)
        move.damage(attacker, victim, attacker.card.power)
        move.damage(victim, attacker, victim.card.power)

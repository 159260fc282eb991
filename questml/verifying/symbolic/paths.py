"""The ways through some code that have come to one place, as a value."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from questml.model.quest import Place
from questml.verifying.symbolic import terms, values
from questml.verifying.symbolic.steps import OfferedMove, OpenCall
from questml.verifying.symbolic.terms import FALSE, TRUE, Term
from questml.verifying.symbolic.values import Cases

Offers = dict[OfferedMove, Term]


@dataclass(slots=True)
class CodePath:
    """It is taken where all `checks` hold. `offers` are those since the latest menu began, with when each is made."""

    checks: tuple[Term, ...]
    written: dict[str, Cases]
    place: Place
    calls: tuple[OpenCall, ...]
    earlier: Offers
    offers: Offers

    @property
    def guard(self) -> Term:
        return terms.all_of(self.checks)

    @property
    def is_possible(self) -> bool:
        return FALSE not in self.checks[-1:]

    def require(self, check: Term) -> None:
        if check is not TRUE and self.is_possible and check not in self.checks:
            self.checks += (FALSE if terms.negation(check) in self.checks else check,)

    def fork(self, check: Term = TRUE) -> "CodePath":
        path = replace(self, written=self.written.copy(), offers=self.offers.copy())
        path.require(check)
        return path


def joined_offers(one: Offers, other: Offers) -> Offers:
    return {offer: terms.either(one.get(offer, FALSE), other.get(offer, FALSE)) for offer in one | other}


def merged_paths(paths: list[CodePath], held: Callable[[str], Cases]) -> CodePath:
    """They have one place and the same calls. `held` gives what a key has where nothing was written."""
    paths = list(paths)
    while len(paths) > 1:
        # Those that parted last are merged first, so that a check and its opposite cancel out.
        shared, at = max((_shared(paths[at], paths[-1]), at) for at in range(len(paths) - 1))
        one, other = paths[at], paths.pop()
        check, rest = terms.all_of(one.checks[shared:]), terms.all_of(other.checks[shared:])
        written = {
            key: values.branched(check, one.written.get(key) or held(key), other.written.get(key) or held(key))
            for key in one.written | other.written
        }
        offers = (_chosen(check, *pair) for pair in ((one.earlier, other.earlier), (one.offers, other.offers)))
        paths[at] = CodePath(one.checks[:shared], written, one.place, one.calls, *offers)
        paths[at].require(terms.either(check, rest))
    return paths[0]


def _shared(one: CodePath, other: CodePath) -> int:
    pairs = enumerate(zip(one.checks, other.checks, strict=False))
    return next((at for at, (a, b) in pairs if a is not b), min(len(one.checks), len(other.checks)))


def _chosen(check: Term, one: Offers, other: Offers) -> Offers:
    return {offer: terms.choose(check, one.get(offer, FALSE), other.get(offer, FALSE)) for offer in one | other}

"""Asking z3. Its effort is counted in steps, so that the same question gets the same answer on any machine."""

from fractions import Fraction
from typing import Any, assert_never

import z3

from questml.verifying.budget import Meter
from questml.verifying.symbolic import terms
from questml.verifying.symbolic.terms import FALSE, TRUE, Term

# For a question about one station. z3 takes a few million steps a second.
SMALL_EFFORT = 300_000
_EFFORT_OF_A_FORMULA = 300
_SLOWEST_PACE = 100_000


class Example:
    """Values under which a formula is true."""

    def __init__(self, solver: "TermSolver", model: z3.ModelRef) -> None:
        self._solver = solver
        self._model = model

    def value(self, term: Term) -> Term:
        if term.kind == "constant":
            return term
        value = self._model.eval(self._solver.expression(term), model_completion=True)
        if term.sort == "bool":
            return TRUE if z3.is_true(value) else FALSE
        number = Fraction((value.approx(20) if z3.is_algebraic_value(value) else value).as_string())
        return terms.constant(min(max(number, term.bounds[0]), term.bounds[1]))

    def holds(self, term: Term) -> bool:
        return self.value(term) is TRUE


class TermSolver:
    """Each question raises OutOfBudgetError when the time is up, and KeyboardInterrupt at Ctrl-C."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self.context = z3.Context()
        self._ref = self.context.ref()
        self._sorts = {"bool": z3.BoolSort(self.context), "int": z3.IntSort(self.context)}
        self._sorts["real"] = z3.RealSort(self.context)
        self._small = z3.SimpleSolver(self.context)
        self._made: dict[Term, Any] = {}
        self.effort_spent = 0
        self._counted = 0
        self._impossible: dict[Term, bool] = {}

    def spend(self, formulas: int) -> None:
        """Making so many small formulas counts as effort too."""
        self.effort_spent += formulas * _EFFORT_OF_A_FORMULA
        self.meter.check()

    def is_impossible(self, formula: Term) -> bool:
        """False also where that was not settled."""
        if formula not in self._impossible:
            self._impossible[formula] = self.example(formula) is False
        return self._impossible[formula]

    def example(self, formula: Term, effort: int = SMALL_EFFORT, seed: int = 0) -> Example | bool:
        """False if there is none, and True if there may be one."""
        if formula is FALSE:
            return False
        solver = self._small if effort <= SMALL_EFFORT else z3.SimpleSolver(self.context)
        if solver is self._small:
            solver.push()
        else:
            solver.set(random_seed=seed % 2**31, relevancy=0)
        try:
            for each in (self.expression(formula), *self.limits(formula)):
                z3.Z3_solver_assert(self._ref, solver.solver, each.as_ast())
            answer = self.check(solver, effort)
            return Example(self, solver.model()) if answer == z3.sat else bool(answer != z3.unsat)
        finally:
            if solver is self._small:
                solver.pop()

    def any_example(self) -> Example:
        return Example(self, z3.Model(self.context))

    def check(self, solver: z3.Solver, effort: int) -> z3.CheckSatResult:
        self.meter.check()
        # The last resort of z3 for products does not count its steps, and can take minutes.
        solver.set("arith.nl.nra", False)
        solver.set(rlimit=effort, timeout=int(1000 * min(max(self.meter.left, 0), effort / _SLOWEST_PACE)) + 20)
        answer = solver.check()
        count = solver.statistics().get_key_value("rlimit count")
        self.effort_spent += (count - self._counted) % 2**32 + 5 * _EFFORT_OF_A_FORMULA
        self._counted = count
        if answer == z3.unknown:
            self.meter.check()
            if "keyboard" in solver.reason_unknown():
                raise KeyboardInterrupt
        return answer

    def limits(self, formula: Term) -> list[z3.ExprRef]:
        """The bounds of variables, which terms take for granted, and those of counts, which spare z3 many cases."""
        found = []
        for each in terms.subterms(formula):
            is_wanted = each.kind == "variable" or (each.kind == "if" and each.bounds == (0, 1))
            if is_wanted and each.sort != "bool" and each.bounds != terms.UNBOUNDED:
                for make, end in zip((z3.Z3_mk_ge, z3.Z3_mk_le), each.bounds, strict=True):
                    if not isinstance(end, float):
                        made = make(self._ref, self._ast(each), self._number(end, each.sort))
                        found.append(z3.BoolRef(made, self.context))
        return found

    def expression(self, term: Term) -> z3.ExprRef:
        kind = z3.BoolRef if term.sort == "bool" else z3.ArithRef
        return kind(self._ast(term), self.context)

    def _ast(self, whole: Term) -> Any:
        for term in terms.below_first([whole], self._made):
            self._made[term] = self._keep(self._translated(term))
        return self._made[whole]

    def _keep(self, ast: Any) -> Any:
        """Until the context goes. The C interface is used directly, as z3's classes take five times as long."""
        z3.Z3_inc_ref(self._ref, ast)
        return ast

    def _number(self, value: terms.Exact, sort: str) -> Any:
        return self._keep(z3.Z3_mk_numeral(self._ref, str(value), self._sorts[sort].ast))

    def _many(self, make: Any, *parts: Any) -> Any:
        return self._keep(make(self._ref, len(parts), (z3.Ast * len(parts))(*parts)))

    def _translated(self, term: Term) -> Any:
        ref, parts, sort = self._ref, [self._made[part] for part in term.parts], term.sort
        if sort == "real" and term.kind != "function":
            pairs = zip(term.parts, parts, strict=True)
            parts = [self._keep(z3.Z3_mk_int2real(ref, ast)) if part.sort == "int" else ast for part, ast in pairs]
        match term.kind:
            case "constant":
                truth = z3.Z3_mk_true if term is TRUE else z3.Z3_mk_false
                return truth(ref) if sort == "bool" else self._number(term.detail, sort)
            case "variable":
                return z3.Z3_mk_fresh_const(ref, "v", self._sorts[sort].ast)
            case "function":
                sorts = [self._sorts[each.sort] for each in (*term.parts, term)]
                declared = z3.Function(term.detail.encode(errors="surrogatepass").hex(), *sorts)
                return self._keep(z3.Z3_mk_app(ref, declared.ast, len(parts), (z3.Ast * len(parts))(*parts)))
            case "not":
                return z3.Z3_mk_not(ref, *parts)
            case "and":
                return self._many(z3.Z3_mk_and, *parts)
            case "if":
                return z3.Z3_mk_ite(ref, *parts)
            case "<=" | ">=" | "=":
                compare = {"<=": z3.Z3_mk_le, ">=": z3.Z3_mk_ge, "=": z3.Z3_mk_eq}[term.kind]
                return compare(ref, parts[0], self._number(term.detail, term.parts[0].sort))
            case "sum":
                addends = zip(term.detail[1], parts, strict=True)
                scaled = [
                    ast if by == 1 else self._many(z3.Z3_mk_mul, self._number(by, sort), ast) for by, ast in addends
                ]
                return self._many(z3.Z3_mk_add, *scaled, self._number(term.detail[0], sort))
            case "max" | "min":
                first_wins = (z3.Z3_mk_ge if term.kind == "max" else z3.Z3_mk_le)(ref, *parts)
                return z3.Z3_mk_ite(ref, self._keep(first_wins), *parts)
            case "*":
                return self._many(z3.Z3_mk_mul, *parts)
            case "floor":
                return z3.Z3_mk_real2int(ref, parts[0]) if term.parts[0].sort == "real" else parts[0]
            case "/" | "quotient":
                one, other = (z3.ArithRef(ast, self.context) for ast in parts)
                result = one / other if term.kind == "/" else z3.If(one >= 0, one / other, -(-one / other))
                result = z3.If(other == 0, 0, result)
                return self._keep(result.as_ast())
            case other_kind:
                assert_never(other_kind)

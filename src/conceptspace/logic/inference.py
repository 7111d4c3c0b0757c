"""Mamdani and Sugeno inference from if-then rules over linguistic variables."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from conceptspace._checks import choose, finite, require, require_choice
from conceptspace._compute import map_blocks
from conceptspace._typing import Floats, Table
from conceptspace.errors import InputError
from conceptspace.fuzzy import DEFUZZIFIERS, Constant, FuzzySet, LinguisticVariable
from conceptspace.logic.evaluation import evaluate
from conceptspace.logic.formula import And, Bound, Formula, Implies, Is, Quantified, modifiers_of
from conceptspace.logic.outline import ACCUMULATIONS, Outline
from conceptspace.logic.rules import Rule, read_rules
from conceptspace.logic.scope import Scope
from conceptspace.logic.semantics import Logic
from conceptspace.space import Linear, Points, Space


class _Conclusion(NamedTuple):
    rule: int
    #: The output's word, after any hedges.
    phrase: str


class RuleSystem(ABC):
    """Rules such as ``if service is poor or food is very bad then tip is low with 0.5``.

    A rule's strength is its premise's degree times its weight. Where no rule for an output fires, or the
    strength of one hangs on a blank, the answer is NaN.
    """

    def __init__(
        self,
        inputs: Sequence[LinguisticVariable],
        outputs: Sequence[LinguisticVariable],
        rules: Any,
        norm: str,
    ) -> None:
        self._logic, self._space = Logic(norm), _space_of(inputs, "inputs")
        self.rules = read_rules(rules)
        scopes = Scope(self._space, variables=inputs), Scope(_space_of(outputs, "outputs"), variables=outputs)
        self._premises: list[Formula] = []
        self._conclusions: dict[str, list[_Conclusion]] = {variable.name: [] for variable in outputs}
        for rule in self.rules:
            try:
                self._add(rule, *scopes)
            except InputError as error:
                raise InputError(f"In the rule '{rule}': {error}") from None
        for name, conclusions in self._conclusions.items():
            require(conclusions, f"No rule concludes anything about {name!r}.")
        self._atoms = {
            atom for premise in self._premises for atom in premise.atoms if isinstance(atom, Bound)
        }

    def _add(self, rule: Rule, inputs: Scope, outputs: Scope) -> None:
        require(isinstance(rule.formula, Implies), "It must have the form 'if … then output is word'.")
        require(rule.weight <= 1, "Its weight must be at most 1.")
        quantified = any(isinstance(part, Quantified) for part in rule.formula.walk())
        require(not quantified, "Each row is inferred by itself, so there can be no quantifier.")
        premise, conclusion = rule.formula.parts
        for part in conclusion.parts if isinstance(conclusion, And) else [conclusion]:
            plain = isinstance(modifiers_of(part)[1], Is)
            require(plain, "Its conclusion must be 'output is word', or several of those joined by 'and'.")
            words, bound = modifiers_of(outputs.resolve(part))
            assert isinstance(bound, Bound) and isinstance(bound.atom, Is)
            phrase = " ".join([*words, bound.atom.term])
            self._conclusions[bound.atom.column].append(_Conclusion(len(self._premises), phrase))
        self._premises.append(inputs.resolve(premise))

    def strengths(self, X: Table) -> Floats:
        """How strongly each rule fires: (rows, rules)."""
        return self._strengths(self._space.encode(X)).T

    def infer(self, X: Table, n_jobs: int | None = None) -> dict[str, Floats]:
        """Each output's values (rows,). Columns are matched to the inputs by name, or else by position."""
        points = self._space.encode(X)

        def answer(rows: slice) -> list[Floats]:
            strengths, answers = self._strengths(points[rows]), []
            for name, conclusions in self._conclusions.items():
                own = strengths[[conclusion.rule for conclusion in conclusions]]
                answered = own.sum(axis=0) > 0
                answers.append(np.where(answered, self._answer(name, own, points[rows]), np.nan))
            return answers

        block_rows = int(np.clip(2**21 // len(self.rules), 64, 8192))
        blocks = map_blocks(answer, len(points), n_jobs, block_rows)
        return dict(zip(self._conclusions, np.hstack(blocks), strict=True))

    def _strengths(self, points: Points) -> Floats:
        degrees: dict[Formula, Floats] = {atom: atom.degrees(points) for atom in self._atoms}
        pairs = zip(self.rules, self._premises, strict=True)
        return np.array([rule.weight * evaluate(premise, degrees, self._logic)[0] for rule, premise in pairs])

    @abstractmethod
    def _answer(self, output: str, strengths: Floats, points: Points) -> Floats:
        """(rows,) from the strengths (conclusions, rows) of the output's conclusions."""


class Mamdani(RuleSystem):
    """Each rule gives its output's fuzzy set as far as it fires. The sets are joined and defuzzified.

    ``activation`` clips a set (``minimum``) or scales it (``product``). ``accumulation`` is the t-conorm that
    joins the sets. ``universes`` gives an output's ``(low, high)``; by default it spans the output's words.
    """

    def __init__(
        self,
        inputs: Sequence[LinguisticVariable],
        outputs: Sequence[LinguisticVariable],
        rules: Any,
        *,
        norm: str = "minimum",
        activation: str = "minimum",
        accumulation: str = "maximum",
        defuzzifier: str = "centroid",
        universes: Mapping[str, tuple[float, float]] | None = None,
    ) -> None:
        super().__init__(inputs, outputs, rules, norm)
        self._clips = choose({"minimum": True, "product": False}, activation, "activation")
        require_choice(accumulation, ACCUMULATIONS, "accumulation")
        require_choice(defuzzifier, DEFUZZIFIERS, "defuzzifier")
        self._activation, self._defuzzifier = activation, defuzzifier
        self._outputs = {variable.name: variable for variable in outputs}
        for name in universes or {}:
            choose(self._outputs, name, "output")
        self._outlines, self._terms = {}, {}
        for name, variable in self._outputs.items():
            phrases, self._terms[name] = np.unique(
                [c.phrase for c in self._conclusions[name]], return_inverse=True
            )
            low, high = _universe(variable, (universes or {}).get(name))
            sets = [variable[phrase] for phrase in phrases.tolist()]
            outline = self._outlines[name] = Outline.of(sets, low, high, accumulation)
            for phrase in phrases[~outline.ends.any(axis=(0, 2))].tolist():
                raise InputError(
                    f"{name} is {phrase} has no area from {low:g} to {high:g}. For points, use Sugeno."
                )

    def fuzzy_outputs(self, row: Table) -> dict[str, FuzzySet]:
        """Each output's set before it is defuzzified, for a table of one row."""
        strengths = self.strengths(row)
        require(len(strengths) == 1, "Give a table of one row.")
        require(not np.isnan(strengths).any(), "A rule's strength hangs on a blank, so there is no set.")
        sets = {}
        for name, outline in self._outlines.items():
            fired = [
                self._outputs[name][phrase].intersect(Constant(strengths[0, rule]), self._activation)
                for rule, phrase in self._conclusions[name]
                if strengths[0, rule] > 0
            ]
            sets[name] = _union(fired or [Constant(0)], outline.accumulation).within(*outline.knots[[0, -1]])
        return sets

    def _answer(self, output: str, strengths: Floats, points: Points) -> Floats:
        outline, terms = self._outlines[output], self._terms[output]
        if outline.accumulation == "maximum":  # Only the strongest rule for each term shows.
            strengths = np.array([strengths[terms == term].max(axis=0) for term in range(terms.max() + 1)])
            terms = np.arange(len(strengths))
        return outline.defuzzify(strengths.T, terms, self._clips, self._defuzzifier)


class Sugeno(RuleSystem):
    """Each rule gives a number, and the answer is their ``weighted_average`` or ``weighted_sum``.

    ``outputs`` gives each output's words. A word stands for a constant, or for a linear function: a list of
    one coefficient for each input, and then a constant.
    """

    def __init__(
        self,
        inputs: Sequence[LinguisticVariable],
        outputs: Mapping[str, Mapping[str, float | Sequence[float]]],
        rules: Any,
        *,
        norm: str = "product",
        defuzzifier: str = "weighted_average",
    ) -> None:
        nested = isinstance(outputs, Mapping) and all(
            isinstance(terms, Mapping) for terms in outputs.values()
        )
        require(nested, "outputs must give each output's words, such as {'tip': {'low': 5, 'high': 20}}.")
        words = [
            LinguisticVariable(name, dict.fromkeys(terms, Constant(1))) for name, terms in outputs.items()
        ]
        super().__init__(inputs, words, rules, norm)
        self._averages = choose({"weighted_average": True, "weighted_sum": False}, defuzzifier, "defuzzifier")
        self._coefficients = {
            name: [self._linear(name, phrase, outputs[name]) for _, phrase in conclusions]
            for name, conclusions in self._conclusions.items()
        }

    def _linear(self, output: str, phrase: str, terms: Mapping[str, Any]) -> Floats:
        require(phrase in terms, f"{output} is {phrase}: a number can take no hedge and no 'not'.")
        given, count = finite(terms[phrase], f"The value of {phrase!r}"), len(self._space)
        require(given.shape in ((), (count + 1,)), f"{phrase!r} needs one number, or a list of {count + 1}.")
        return given if given.ndim else np.append(np.zeros(count), given)

    def _answer(self, output: str, strengths: Floats, points: Points) -> Floats:
        total, firing = np.zeros(len(points)), np.zeros(len(points))
        for strength, (*slopes, constant) in zip(strengths, self._coefficients[output], strict=True):
            value = constant + sum(slope * points.values[:, at] for at, slope in enumerate(slopes) if slope)
            total += np.where(strength > 0, strength * value, 0)
            firing += strength
        return total / np.where(firing > 0, firing, 1) if self._averages else total


def _space_of(variables: Sequence[LinguisticVariable], role: str) -> Space:
    listed = isinstance(variables, Sequence) and all(isinstance(v, LinguisticVariable) for v in variables)
    require(listed and variables, f"The {role} must be a list of one linguistic variable or more.")
    require(
        all(isinstance(v.sets[0], FuzzySet) for v in variables), f"The {role} need continuous fuzzy sets."
    )
    return Space(tuple(Linear.plain(variable.name) for variable in variables))


def _universe(variable: LinguisticVariable, given: Any) -> tuple[float, float]:
    if given is None:
        ends = [end for term in variable.sets for interval in term.support() for end in interval]
        bounded = ends and np.isfinite(ends).all()
        require(bounded, f"The words of {variable.name} have no ends. Give universes={{name: (low, high)}}.")
        given = min(ends), max(ends)
    limits = finite(given, f"The universe of {variable.name}")
    require(
        limits.shape == (2,) and limits[0] < limits[1], f"The universe of {variable.name} needs low < high."
    )
    return float(limits[0]), float(limits[1])


def _union(sets: Sequence[FuzzySet], conorm: str) -> FuzzySet:
    """By halves, so that many rules make a shallow tree."""
    half = len(sets) // 2
    return _union(sets[:half], conorm).union(_union(sets[half:], conorm), conorm) if half else sets[0]

"""From boxes and samples to the lines of a description."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ...grammar.descriptions import Both, Condition, Denied, Either, ModelQuestion, ModelWord, joined, negated
from .cover import Cover, CoverSearch, TermConjunction, rounded, telling
from .description import Description
from .outline import DescriptionLine, LineKind, ProvedLines, Sampling
from .parameters import Settings
from .partition import NO, UNDECIDED, YES, Partition
from .samples import Samples, at_least
from .terms import HALVES, NUMBERS, DomainTerm, Terms, decimals
from .thresholds import Junction, ThresholdFormula, columns_of, holds, touches

CONFIDENCE = 0.95
USUAL = 0.9
"""A sampled line must hold this often on the points that it was chosen on."""
MAX_TARGETS = 4096
MAX_EXAMPLES = 32


class DraftLine(NamedTuple):
    kind: LineKind
    condition: Condition
    terms: tuple[DomainTerm, ...]


def given_part(vocabulary: Terms, condition: Condition) -> Both:
    """The conjuncts of a condition that are about inputs alone."""
    if not isinstance(condition, Both):
        return Both((condition,) if vocabulary.on_inputs(vocabulary.formula(condition)) else ())
    return Both(tuple(leaf for part in condition.parts for leaf in given_part(vocabulary, part).parts))


class Writer:
    def __init__(
        self,
        vocabulary: Terms,
        question: ModelQuestion,
        settings: Settings,
        partition: Partition,
        samples: Samples,
        earlier: ProvedLines,
        *,
        searching: bool = True,
    ) -> None:
        """The `earlier` lines stay unless a search finds better ones."""
        self._earlier, self._searching = earlier, searching
        self._found: ProvedLines = {}
        self._vocabulary, self._question, self._settings, self._partition = vocabulary, question, settings, partition
        self._formula = vocabulary.formula(question.condition)
        self._given = given_part(vocabulary, question.condition)
        self._within = vocabulary.formula(self._given)
        self._proved = not question.usually
        self._all = samples
        # A sampled line is measured on points that had no part in choosing it.
        self._guide = samples if self._proved else samples.where(slice(0, None, 2))
        self._judge = samples if self._proved else samples.where(slice(1, None, 2))
        self._cases = holds(self._formula, self._judge.points)
        self._terms = [term for term in vocabulary.terms if settings.allows(term.word)]

    def description(self) -> Description:
        room = self._settings.lines
        drafts = []
        if self._question.kind != "when":
            drafts = list(self._outcomes())[: room if self._question.kind == "what" else room // 3]
        if self._question.kind != "what":
            drafts = self._conditions(room - len(drafts)) + drafts
        elif self._question.usually or self._partition.has(YES) or self._partition.has(UNDECIDED):
            drafts += self._frequent(drafts)[: (room - len(drafts)) // (1 if self._vocabulary.label else 2)]
        risk = (1 - CONFIDENCE) / (len(drafts) + 2)
        cases = holds(self._formula, self._all.points)
        frequency = float(self._all.weight[cases].sum())
        shares = self._partition.shares
        return Description(
            self._question,
            self._settings,
            tuple(self._measured(drafts, risk)),
            min(max(frequency, shares.yes), 1 - shares.no) if self._proved else min(frequency, 1.0),
            self._example(self._all, cases, self._formula),
            None if self._proved else self._sampling(cases, risk),
            self._partition,
            self._vocabulary,
            self._found,
        )

    def _conditions(self, room: int) -> list[DraftLine]:
        """The "if" lines and the "only if" lines. The second are the denials of conjunctions that hold no case."""
        if self._proved and len({verdict for verdict in (NO, YES, UNDECIDED) if self._partition.has(verdict)}) == 1:
            return []
        if self._vocabulary.on_inputs(self._formula):
            return []
        # Denials of single terms share one line.
        excluded = self._cover(NO, lambda found: len(_clauses(found)) <= max(1, room // 2))
        needed = _clauses(excluded.conjunctions)
        enough = self._cover(YES, lambda found: len(found) <= max(1, room - len(needed)))
        drafts = [
            DraftLine("if", self._with_given([term.condition for term in terms]), tuple(terms))
            for terms in enough.conjunctions
        ]
        return (drafts + needed)[:room]

    def _with_given(self, conditions: list[Condition]) -> Condition:
        """What the question gives and the line adds about one category is said once: the values that are left."""
        vocabulary, parts = self._vocabulary, [*self._given.parts, *conditions]
        for name, values in vocabulary.categories.items():
            column = vocabulary.names.index(name)
            own = [each for each in parts if columns_of(vocabulary.formula(each)) == {column}]
            if own[1:] and own[0] in self._given.parts:
                points = np.tile(np.arange(len(values)) + 0.5, (column + 1, 1))
                left = np.flatnonzero(holds(vocabulary.formula(Both(tuple(own))), points))
                merged = joined(Either, [ModelWord(name, values[each]) for each in left])
                parts = [merged, *(each for each in parts if each not in own)]
        return joined(Both, parts)

    def _cover(self, verdict: int, fits: Callable[[list[TermConjunction]], bool]) -> Cover:
        cover, old = self._search(verdict, fits) if self._searching else Cover([], 0.0), self._earlier.get(verdict, [])
        while old and not fits(old):
            old = old[:-1]
        if old and self._reach(old, verdict) >= self._reach(cover.conjunctions, verdict) and cover.share < 1:
            cover = Cover(old, cover.share)
        self._found[verdict] = cover.conjunctions
        return cover

    def _reach(self, conjunctions: list[TermConjunction], verdict: int) -> float:
        formula = Junction(False, tuple(Junction(True, tuple(term.formula for term in each)) for each in conjunctions))
        points, weight, verdicts = self._guide
        return float(weight[holds(formula, points) & (verdicts == verdict)].sum())

    def _search(self, verdict: int, fits: Callable[[list[TermConjunction]], bool]) -> Cover:
        points, inputs, settings = self._guide.points, self._vocabulary.inputs, self._settings
        inside = holds(self._within, points)
        cases = holds(self._formula, points)
        wanted = inside & (self._guide.verdict == verdict if self._proved else cases == (verdict == YES))
        targets, others = points[:inputs, wanted][:, :MAX_TARGETS], points[:inputs, inside & ~wanted]
        if not targets.size or not (self._proved or others.size):
            return Cover([], 0.0)
        if self._proved:
            blocking = (self._partition.verdict != verdict) & touches(self._within, *self._partition.corners())
            if not blocking.any():
                return Cover([[]] if verdict == YES else [], 1.0)
            # The points among the obstacles tell the search how much room they take up.
            obstacles = [np.hstack([others, corner]) for corner in self._partition.corners(blocking)]
            search = CoverSearch(self._vocabulary, targets, (obstacles[0], obstacles[1]))
        else:
            kept = others[:, : max(1, others.shape[1] * targets.shape[1] // wanted.sum())]
            slip = (1 - USUAL) / 2
            search = CoverSearch(
                self._vocabulary,
                targets,
                (kept, kept),
                lambda good: slip * (good if verdict == YES else np.minimum(good, kept.shape[1])),
            )
        columns = telling(targets, others)
        usable = self._terms if verdict == YES else [t for t in self._vocabulary.terms if settings.allows(_said(t))]
        words = [term for term in usable if term.columns.issubset(columns)]
        in_words = Cover([], 0.0)
        if settings.wording != "numbers":
            in_words = search.cover(words, settings.length, settings.digits, fits)
            if settings.wording == "words" or in_words.share >= 0.9:
                return in_words
        numbers = search.comparisons([column for column in columns if self._may_number(column)], settings.digits)
        # With numbers at hand, only the user's own words add anything, unless a variable's numbers are banned.
        words = [t for t in words if t.word.variable is None or not self._may_number(min(t.columns))]
        in_numbers = search.cover(words + numbers, settings.length + settings.length // 2, settings.digits, fits)
        exact = in_numbers.share >= 0.95 and len(in_numbers.conjunctions) <= len(in_words.conjunctions)
        return in_numbers if exact or in_words.share < 0.6 * in_numbers.share else in_words

    def _may_number(self, column: int) -> bool:
        name = self._vocabulary.names[column]
        return name not in self._vocabulary.categories and self._settings.allows(ModelWord(name, NUMBERS))

    def _outputs(self) -> list[int]:
        """The outputs to speak of. Classes come first, as the main thing that a classifier says."""
        vocabulary, about = self._vocabulary, self._question.about
        leads = [column for column in vocabulary.outputs if column >= vocabulary.numbers]
        numbers = [column for column in vocabulary.outputs if column < vocabulary.numbers]
        if about:
            return list(vocabulary.output_columns(about))
        asked = columns_of(self._formula) if self._question.kind == "circumstances" else set()
        if leads:  # Probabilities are detail, and of two, one tells the other.
            numbers = numbers[len(leads) == 2 :] if self._settings.wording == "numbers" else []
        return [c for c in ([] if asked.intersection(leads) else leads) + numbers if c not in asked]

    def _outcomes(self) -> Iterator[DraftLine]:
        """What holds of the outputs in every case, or in most."""
        vocabulary, settings = self._vocabulary, self._settings
        cases = self._guide.points[:, holds(self._formula, self._guide.points)]
        possible = self._partition.verdict != NO
        if not (possible.any() if self._proved else cases.size):
            return
        bounds = self._partition.bounds(possible) if self._proved else (cases, cases)

        def sure(formula: ThresholdFormula) -> bool:
            met = formula.always(*bounds)
            return bool(met.all() if self._proved else met.mean() >= USUAL)

        outputs = self._outputs()
        true = [term for term in self._terms if term.columns.issubset(outputs) and sure(term.formula)]
        true.sort(key=lambda term: self._all.weight[holds(term.formula, self._all.points)].sum())
        if any(column >= vocabulary.numbers for column in outputs):
            of_class = [term for term in true if term.word.variable == vocabulary.label]
            picked = [term for term in of_class if not isinstance(term.condition, Denied)]
            denied = [term for term in of_class if term not in picked]
            while not picked and denied and not sure(Junction(True, tuple(term.formula for term in denied))):
                denied.pop()
            if picked or denied:
                yield _all_of("then", picked or denied)
        for column in (column for column in outputs if column < vocabulary.numbers):
            words = [term for term in true if term.word.variable == vocabulary.names[column]]
            words = [term for term in words if self._all.weight[~holds(term.formula, self._all.points)].any()][:1]
            numbers = self._range(column, bounds[0][column], bounds[1][column]) if self._may_number(column) else []
            terms = {"words": words, "mixed": words + numbers, "numbers": numbers or words}[settings.wording]
            if terms:
                yield _all_of("then", terms)
        yield from (_all_of("then", [term]) for term in true if term.word.variable is None)

    def _range(self, column: int, low: np.ndarray, high: np.ndarray) -> list[DomainTerm]:
        tail = (1 - USUAL) / 4
        least, most = (low.min(), high.max()) if self._proved else np.quantile(low, [tail, 1 - tail])
        span = self._vocabulary.spans[column]
        places = decimals(max(min(span, 4 * (most - least)), span / 100), self._settings.digits)
        ends = ((">=", float(least), -1), ("<=", float(most), 1))
        return [
            self._vocabulary.comparison(column, relation, rounded(end, places, sign))
            for relation, end, sign in ends
            if np.isfinite(end)
        ]

    def _frequent(self, said: list[DraftLine]) -> list[DraftLine]:
        """The commonest class, level or predicate of each output, where the lines so far leave that open."""
        cases = self._guide.where(holds(self._formula, self._guide.points))
        spoken, outputs = {term for draft in said for term in draft.terms}, set(self._outputs())
        rounds: dict[object, list[tuple[float, DomainTerm]]] = {}
        for term in self._terms:
            plain = term.word.variable in (None, self._vocabulary.label) or term.word.word in ("low", "normal", "high")
            if plain and term.condition == term.word and term not in spoken and term.columns <= outputs:
                share = cases.weight[holds(term.formula, cases.points)].sum() / (cases.weight.sum() or 1)
                if share >= 0.05:
                    rounds.setdefault(term.word.variable, []).append((share, term))
        ranked = [
            (0 if variable == self._vocabulary.label else rank + 1, -share, term)
            for variable, shares in rounds.items()
            for rank, (share, term) in enumerate(sorted(shares, key=lambda pair: -pair[0]))
        ]
        return [_all_of("often", [term]) for *_, term in sorted(ranked, key=lambda entry: entry[:2])]

    def _measured(self, drafts: list[DraftLine], risk: float) -> Iterator[DescriptionLine]:
        judge, cases = self._judge, self._cases
        formulas = [self._vocabulary.formula(draft.condition) for draft in drafts]
        meets = [holds(formula, judge.points) for formula in formulas]
        reached = [~met if draft.kind == "only if" else met for draft, met in zip(drafts, meets, strict=True)]
        non_cases = ~cases & holds(self._within, judge.points)
        shown = np.zeros(len(cases), bool)
        for place, (kind, condition, terms) in enumerate(drafts):
            met, proved = meets[place], self._proved and kind != "often"
            whole = non_cases if kind == "only if" else cases
            kin = [reached[other] for other, draft in enumerate(drafts) if other != place and draft.kind == kind]
            trials = int((met if kind == "if" else cases).sum())
            floor = None if self._proved else at_least(int((met & cases).sum()), trials, risk)
            if floor is not None and floor <= (0 if kind == "often" else 0.5):
                continue  # Fresh points do not bear it out.
            fresh = met & cases & ~shown
            chosen = fresh if fresh.any() else met & cases
            shown[chosen.argmax()] = True
            yield DescriptionLine(
                kind,
                condition,
                formulas[place],
                terms,
                proved,
                coverage=1.0 if proved and kind != "if" else judge.share(met, cases),
                precision=1.0 if proved and kind == "if" else judge.share(cases, met),
                example=self._example(judge, chosen, Junction(True, (self._formula, formulas[place]))),
                at_least=floor,
                reach=judge.share(reached[place], whole) or 0.0,
                own_reach=judge.share(reached[place] & ~np.any(kin, axis=0), whole) or 0.0,
            )

    def _example(self, samples: Samples, chosen: np.ndarray, shows: ThresholdFormula) -> dict[str, float | str] | None:
        """Where the table has only whole numbers, so does the example, if one still shows the same."""
        if not chosen.any():
            return None
        vocabulary, point = self._vocabulary, samples.points[:, chosen.argmax()]
        if (point[vocabulary.whole] % 1).any():
            inputs = samples.points[: vocabulary.inputs, np.flatnonzero(chosen)[:MAX_EXAMPLES]]
            inputs[vocabulary.whole] = inputs[vocabulary.whole].round()
            points = np.vstack([inputs, vocabulary.model.run(inputs)])
            point = next(iter(points[:, holds(shows, points)].T), point)
        example: dict[str, float | str] = dict(zip(vocabulary.names, point.tolist(), strict=False))
        example |= {name: values[int(example[name])] for name, values in vocabulary.categories.items()}
        if vocabulary.label:
            example[vocabulary.label] = vocabulary.model.classes[int(point[vocabulary.numbers :].argmax())]
        return example

    def _sampling(self, cases: np.ndarray, risk: float) -> Sampling:
        drawn = self._all.verdict != NO
        trials, hits = int(drawn.sum()), int(cases.sum())
        whole = float(self._all.weight[drawn].sum())
        from_table = self._vocabulary.rows is not None
        if from_table and len(set(self._all.weight)) == 1:
            trials, whole = len(cases), 1.0
        least, most = at_least(hits, trials, risk), 1 - at_least(trials - hits, trials, risk)
        return Sampling(len(cases), from_table, CONFIDENCE, least * whole, most * whole)


def _all_of(kind: LineKind, terms: list[DomainTerm]) -> DraftLine:
    return DraftLine(kind, joined(Both, [term.condition for term in terms]), tuple(terms))


def _clauses(excluded: list[TermConjunction]) -> list[DraftLine]:
    singles = sorted((terms[0] for terms in excluded if len(terms) == 1), key=lambda t: min(t.columns))
    groups = ([(Both, singles)] if singles else []) + [(Either, terms) for terms in excluded if len(terms) > 1]
    denials = [(kind, tuple(map(_denied, terms))) for kind, terms in groups]
    return [DraftLine("only if", joined(kind, [term.condition for term in terms]), terms) for kind, terms in denials]


def _said(term: DomainTerm) -> ModelWord:
    """The word that appears when the term is denied."""
    half = term.word.word in HALVES and term.word.variable
    return ModelWord(term.word.variable, HALVES[term.word.word == HALVES[0]]) if half else term.word


def _denied(term: DomainTerm) -> DomainTerm:
    word = _said(term)
    return DomainTerm(negated(term.condition) if word == term.word else word, ~term.formula, word)

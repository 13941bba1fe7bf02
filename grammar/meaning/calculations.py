"""Arithmetic in words or symbols, as expressions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from ...kb.logic.expressions import Operator, operation
from ...kb.logic.ranges import Range
from ...kb.logic.rules import Term
from ...kb.logic.units import (
    COUNT,
    DATE,
    PERCENT,
    conversion,
    is_money_or_percent,
    is_per_count,
    joined_unit,
    unit_factors,
)
from ..lexicon.amounts import Amount, Comparison, is_duration, relation_in, unit_named
from ..lexicon.entries import entry, is_among, pluralised, total_named, words
from ..lexicon.times import When, read_when
from ..lexicon.tokens import Word, lowered
from ..parse.costs import could_be_a_quality
from ..parse.syntax import NOWHERE, Calculation, Noun, Part, PartKind, Verb, main_verb
from . import totals
from .doubts import Implausible, Unclear
from .nouns import owned_by
from .phrases import is_a_power, key_of, own_words, quantifier, spelling
from .pieces import Frame, Offset, Reading, Reference, Slot
from .rates import applied_rate, is_rate, number_of, one, product, step_named
from .scope import Use

Operand = Noun | Calculation | Word

_SUMS = {"plus": Operator.PLUS, "minus": Operator.MINUS, "less": Operator.MINUS, "-": Operator.MINUS}
_PRODUCTS = {"times": Operator.TIMES, "x": Operator.TIMES, "divided by": Operator.DIVIDED}
_FUNCTIONS = {
    **dict.fromkeys(("sum", "total"), Operator.PLUS),
    **dict.fromkeys(("average", "mean"), Operator.MEAN),
    "product": Operator.TIMES,
    **dict.fromkeys(("difference", "gap", "interval", "time"), Operator.APART),
    **dict.fromkeys(("lesser", "smaller", "lower", "least", "smallest", "lowest", "minimum"), Operator.LESSER),
    **dict.fromkeys(("earlier", "earliest", "shorter"), Operator.LESSER),
}
_ROUNDINGS = {"rounded": Operator.ROUNDED, "rounded up": Operator.ROUNDED_UP, "rounded down": Operator.ROUNDED_DOWN}
_BOUNDS = {"capped at": "<=", "maximum": "<=", "max": "<=", "floored at": ">=", "minimum": ">=", "min": ">="}
_ZERO = Range.of("=", 0)


class Calculations:
    """Reads one calculation. Its first amount may come with a relation, as in "at least 15% of the price"."""

    def __init__(self, reading: Reading, subject: Term | None = None) -> None:
        self.reading, self.scope = reading, reading.scope
        self._slot = Slot(Frame(Use.FACT if self.scope.use is Use.FACT else Use.CONDITION), "operand", subject=subject)
        self._words, self._binders = NOWHERE, []
        self._relation: str | None = None
        self._band: tuple[Term, Term] | None = None
        """The quantity whose bands are being named, and where the last one ended."""
        self._item: Term | None = None

    def read(self, operand: Operand) -> Reference:
        return self._reference(self._value(operand))

    def closed(self, value: Reference, closing: Calculation) -> Reference:
        self._words, self._binders, self._relation = value.words, list(value.binders), value.relation
        return self._reference(self._closing(value.term, closing))

    def offset(self, noun: Noun) -> tuple[Offset, Reference] | None:
        """ "More than 30 days after the purchase date" or "within a week of it", if that is all that it says."""
        node, *more = noun.calculation.operands if noun.calculation and not noun.calculation.closings else (None,)
        if more or not isinstance(node, Calculation) or type(node.operands[0]) is not Word:
            return None
        amount, anchor = node.operands[0], node.operands[-1]
        assert type(amount) is Word
        if not isinstance(amount.value, Amount) or not is_duration(amount.value.range.unit):
            return None
        if node.form == "share" and amount.key.startswith("within "):
            operator = Operator.WITHIN
        elif node.form == "offset" and (operator := self._direction(node)) in (Operator.LATER, Operator.EARLIER):
            operator = Operator.AFTER if operator is Operator.LATER else Operator.BEFORE
        else:
            return None
        self._relation = "="
        other = self._value(anchor)
        return Offset(operator, amount.value.range, other, self._words | node.own), self._reference(other)

    def _reference(self, term: Term) -> Reference:
        return Reference(term, self._words, tuple(self._binders), self._relation or "=")

    def _taken(self, found: Reference) -> Term:
        self._words |= found.words
        self._binders += found.binders
        self._relation = self._relation or "="
        return found.term

    def _value(self, operand: Operand) -> Term:
        if type(operand) is Word:
            return self._amount(operand)
        if type(operand) is Noun:
            return self._value(operand.calculation) if operand.calculation else self._quantity(operand)
        assert type(operand) is Calculation
        self._words |= operand.own
        read: Callable[[Calculation], Term] = getattr(self, f"_{operand.form}")
        return read(operand)

    def _amount(self, word: Word) -> Range:
        self._words |= {word.place}
        if isinstance(word.value, When):
            self._relation = self._relation or "="
            return _moment(word)
        assert isinstance(word.value, Amount)
        found = relation_in(word.value.range)
        if found is None or (found[0] != "=" and self._relation):
            raise Implausible(word)
        self._relation = self._relation or found[0]
        return found[1]

    def _operations(self, node: Calculation) -> Term:
        """Products bind more tightly than sums, but an operator after a comma applies to all that is before it."""
        terms, signs = [self._value(node.operands[0])], []
        for word, operand in zip(node.words, node.operands[1:], strict=True):
            if word.after_comma or self.scope.key_at(word.place - 1) in ("and", "then"):
                terms, signs = [_summed(terms, signs)], []
            value = self._value(operand)
            if word.key == "and" and not signs:
                raise Implausible(word)
            if word.key in _SUMS or word.key == "and":  # "Minus tax and shipping" takes away both.
                terms.append(value)
                signs.append(_SUMS.get(word.key) or signs[-1])
            elif _PRODUCTS[word.key] is Operator.TIMES:
                terms[-1] = product(terms[-1], value)
            else:
                terms[-1] = operation(Operator.DIVIDED, terms[-1], value)
        found = _summed([self._applied(each) for each in terms] if signs else terms, signs)
        for closing in node.closings:
            found = self._closing(self._applied(found), closing)
        return found

    def _applied(self, term: Term) -> Term:
        return applied_rate(self.scope.usage, term)

    def _share(self, node: Calculation) -> Term:
        word = node.operands[0]
        assert type(word) is Word
        if word.key.startswith("within ") or (word.role == "AMOUNT" and not _is_fraction(word)):
            raise Implausible(word)
        return operation(Operator.SHARE, *map(self._value, node.operands))

    def _rate(self, node: Calculation) -> Term:
        word, *rest = node.operands
        assert type(word) is Word
        rate = self._amount(word)
        if word.role == "AMOUNT":
            counted, *rest = rest
            assert type(counted) is Noun
            self._words |= counted.own
            name = key_of(counted, singular=True)
            rate = rate._replace(unit=joined_unit([rate.unit], [unit_named(name) or COUNT + name]))
        if not rest:
            return rate
        self._band = self._band or (operation(Operator.ONLY, one(unit_factors(rate.unit)[1][0])), _ZERO)
        unit = unit_factors(rate.unit)[1][0]
        noun = rest[0]
        assert type(noun) is Noun
        if is_duration(unit) and not noun.determiner and not noun.restrictions and not noun.owner:
            return product(rate, self._value(replace(noun, determiner=noun.head._replace(key="the"))))
        return product(rate, self._value(noun))

    def _double_rate(self, node: Calculation) -> Term:
        *first, counted = node.operands
        assert type(counted) is Noun
        if is_rate(self._slot.subject):
            raise Implausible(counted.head)
        self._words |= counted.own
        name, rate = key_of(counted, singular=True), self._rate(replace(node, operands=tuple(first)))
        if unit_named(name) or type(rate) is not Range or not is_per_count(rate.unit):
            remedy = 'Name each factor, as in "$5 per hour times the stay times the number of guests".'
            raise Unclear("I cannot tell what these two rates multiply.", remedy, counted.head)
        return product(self._applied(rate), number_of(self.scope.usage, pluralised(name)))

    def _late_rate(self, node: Calculation) -> Term:
        rate = self._rate(node)
        assert type(rate) is Range
        unit = unit_factors(rate.unit)[1][0]
        if not is_duration(unit) or is_rate(self._slot.subject):
            raise Implausible(node.words[-1])
        return product(rate, number_of(self.scope.usage, f"{node.words[-1].key} {pluralised(unit)}"))

    def _described_rate(self, node: Calculation) -> Term:
        word, noun = node.operands
        assert type(word) is Word and type(noun) is Noun
        bare, (described,) = replace(noun, restrictions=()), noun.restrictions
        rate = self._rate(replace(node, operands=(word,) if word.role == "RATE" else (word, bare)))
        assert type(rate) is Range
        unit, bound = unit_factors(rate.unit)[1][0], main_verb(described.predicates).complement
        amount = bound.word.value if bound.word and described.is_reduced else None
        is_own_unit = isinstance(amount, Amount) and (
            not amount.range.unit or conversion(amount.range.unit, unit) is not None
        )
        if is_own_unit or (described.is_reduced and not unit.startswith(COUNT)):
            return self._over_a_part(rate, *self._ends(bound))
        if not unit.startswith(COUNT):
            remedy = f'Give the quantity a name, as in "{word.text} times the number of {pluralised(unit)} late".'
            raise Unclear(f"I cannot count {pluralised(unit)} one by one.", remedy, noun.head)
        count = totals.count_of_each(self.reading, noun)
        return product(rate._replace(unit=unit_factors(rate.unit)[0][0]), self._taken(count))

    def _stepped(self, node: Calculation) -> Term:
        flat, size, *_, later = node.operands
        assert type(flat) is Word and type(later) is Calculation
        word, *counted = later.operands
        is_further = [type(each) is Noun and each.words[0].key in words("further ones") for each in counted]
        if node.words[2].key != "first" or not (any(is_further) or "THEREAFTER" in (w.role for w in later.words)):
            raise Implausible(node.words[2])
        plain = [replace(each, words=each.words[1:]) for each in counted if type(each) is Noun and any(is_further)]
        start, rate = self._amount(flat), self._value(replace(later, operands=(word, *(plain or counted))))
        assert type(rate) is Range
        unit = unit_factors(rate.unit)[1][0]
        self._words |= NOWHERE.union(*(each.own for each in node.operands if type(each) is Noun))
        first = self._amount(size) if type(size) is Word else one("" if unit.startswith(COUNT) else unit)
        if unit_factors(start.unit)[1]:  # "$2 per mile for the first 100 miles"
            start = self._over_a_part(start, _ZERO, first)
        return operation(Operator.PLUS, start, self._over_a_part(rate, first, None))

    def _over_a_part(self, rate: Range, start: Term, stop: Term | None) -> Term:
        _, *whole = product(self._applied(rate)).arguments
        if not whole:  # A speed is no rate that a quantity multiplies.
            raise Implausible(None)
        return product(rate, operation(Operator.PART, *whole, start, *([stop] if stop else [])))

    def _direction(self, node: Calculation) -> Operator:
        word = next((each for each in node.words if each.role == "OFFSET"), node.operands[-1])
        assert type(word) is Word
        if not isinstance(word.value, Comparison):
            return Operator.EARLIER if word.key.startswith(("before", "ahead")) else Operator.LATER
        if word.value.relation not in "<>":
            raise Implausible(word)
        if word.value.dimension == "time":
            return Operator.LATER if word.value.relation == ">" else Operator.EARLIER
        return Operator.PLUS if word.value.relation == ">" else Operator.MINUS

    def _offset(self, node: Calculation) -> Term:
        amount, *counted, anchor = node.operands
        assert type(amount) is Word
        distance, operator = self._amount(amount), self._direction(node)
        for noun in counted:
            assert type(noun) is Noun
            if operator in (Operator.LATER, Operator.EARLIER):
                cause = f"I count calendar days, and do not know which are {spelling(noun)}."
                raise Unclear(cause, "Give the number of days as a fact, and compare that.", noun.words[0])
            self._words |= noun.own
            distance = distance._replace(unit=COUNT + key_of(noun, singular=True))
        if operator is Operator.MINUS and self._relation not in ("=", "!="):  # "At least 5 less than" is at most.
            self._relation = self._relation and self._relation.translate(str.maketrans("<>", "><"))
        return operation(operator, self._value(anchor), distance)

    def _function(self, node: Calculation) -> Term:
        name, self._relation = node.words[1], self._relation or "="
        if name.role == "NUMBER":
            unit = unit_named(node.words[3].key) or "day"
            return operation(Operator.APART, *map(self._value, node.operands), one(unit))
        if name.role == "AGAINST":
            return self._against(node, name)
        if any(word.role == "OVER" for word in node.words):
            return self._over(node, name)
        is_between = node.words[2].key == "between"
        is_distance = _FUNCTIONS.get(name.key) is Operator.APART
        if node.words[-1].role == "COMMA" or (is_between != is_distance and name.key != "difference"):
            raise Implausible(node.words[-1])
        operator, values = _FUNCTIONS.get(name.key, Operator.GREATER), [self._value(each) for each in node.operands]
        if operator is Operator.APART and len(values) > 2:
            raise Implausible(name)
        if operator is Operator.PLUS:
            return _summed(values, [operator] * (len(values) - 1))
        return product(*values) if operator is Operator.TIMES else operation(operator, *self._alike(values))

    def _against(self, node: Calculation, name: Word) -> Term:
        """ "The ratio of A to B", "the amount by which A exceeds B"."""
        if (name.key == "ratio") != (node.words[-1].key == "to"):
            raise Implausible(node.words[-1])
        values = [self._value(each) for each in node.operands]
        if name.key == "ratio":
            return operation(Operator.DIVIDED, *values)
        return operation(Operator.GREATER, operation(Operator.MINUS, *values), _ZERO)

    def _over(self, node: Calculation, name: Word) -> Term:
        expression, things = node.operands
        total = total_named(name.key)
        if total is None or type(things) is not Noun or not (things.role == "NOUNS" or quantifier(things)):
            raise Implausible(name)

        def amount(individual: Term) -> Reference:
            inner = Calculations(self.reading)
            inner._item, inner._relation = individual, "="
            return inner.read(expression)

        return self._taken(totals.over(self.reading, totals.OPERATORS[total], things, amount, node.own))

    def _closing(self, value: Term, node: Calculation) -> Term:
        self._words |= node.own
        word = node.words[0]
        if word.role == "ROUNDED":
            return operation(_ROUNDINGS[word.key], value, self._step(node))
        if word.role == "PRODUCT":
            factor = self._value(node.operands[0])
            return operation(Operator.DIVIDED, value, factor) if word.key == "divided by" else product(value, factor)
        hoisted, self._relation = self._relation, None if word.role == "BUT" else "="
        limit = self._share(node) if node.operands[1:] else self._value(node.operands[0])
        compared = next(
            (each.value.relation for each in node.words if isinstance(each.value, Comparison)), self._relation
        )
        relation, self._relation = _BOUNDS.get(word.key, compared), hoisted
        if relation not in ("<=", ">="):
            raise Implausible(word)
        return operation(Operator.LESSER if relation == "<=" else Operator.GREATER, *self._alike([value, limit]))

    def _alike(self, values: list[Term]) -> list[Term]:
        """Beside a whole cost, "$150 per night" is for all the nights. Beside another rate, it is a rate."""
        is_counted = [type(each) is Range and is_per_count(each.unit) for each in values]
        if all(is_counted) or any(map(is_rate, [*values, self._slot.subject])):
            return values
        return [self._applied(each) if counted else each for each, counted in zip(values, is_counted, strict=True)]

    def _step(self, node: Calculation) -> Range:
        if not node.operands:
            return one("")
        *count, last = node.operands
        if type(last) is Word:
            return self._amount(last)
        assert type(last) is Noun
        self._words |= last.own
        name = key_of(last, singular=True)
        if count and type(count[0]) is Word and name in ("decimal place", "decimal", "place"):
            return Range.of("=", Fraction(1, 10 ** int(self._amount(count[0]).point)))
        if count or (step := step_named(name)) is None:
            raise Unclear("I cannot tell what to round to.", 'Say, for one, "rounded to the nearest cent".', last.head)
        return step

    def _quantity(self, noun: Noun) -> Term:
        if band := self._in_band(noun):
            return band
        if noun.label and is_a_power(noun):
            return product(*[self._quantity(replace(noun, label=None))] * (2 if noun.label.key == "squared" else 3))
        amount = noun.number.value if noun.number and noun.number.role == "COUNT" else None
        if noun.number and isinstance(amount, Amount) and is_money_or_percent(amount.range.unit):
            if noun.restrictions or noun.of:
                raise Implausible(noun.number)
            self._words |= noun.own  # "Plus a $5 booking fee" only says what the amount is for.
            return self._amount(noun.number)
        if _only_describes(noun) or (noun.role == "PRONOUN" and quantifier(noun)):
            raise Implausible(noun.head)
        if self._item is not None and not (noun.owner or noun.of or noun.restrictions):
            own = owned_by(self.scope, self._item, noun, is_one=True)
            return self._taken(Reference(own, noun.own))
        if (
            quantifier(noun) in ("plural", "some", "any")
            and noun.role != "PRONOUN"
            and not noun.how_many
            and not noun.restrictions
        ):  # "Earnings minus costs"
            noun = replace(noun, determiner=noun.head._replace(key="the"))
        return self._taken(self.reading.refer(noun, self._slot))

    def _in_band(self, noun: Noun) -> Term | None:
        """ "The first $500 of the price", "the part above $500", "the rest"."""
        name = noun.head.key
        bound = next(
            (main_verb(each.predicates).complement for each in noun.restrictions if _is_bound(each.predicates)), None
        )
        is_stretch = noun.number is not None and noun.number.role == "AMOUNT" and name in ("first", "next")
        if bound and totals.counts_things(noun, bound):
            return None
        if not (bound or is_stretch or (name in ("rest", "remainder") and self._band)):
            return None
        self._relation = self._relation or "="
        if bound and name not in ("part", "portion") and not (name in ("amount", "anything") and self._band):
            whole = self._value(replace(noun, restrictions=()))
        elif noun.of:
            self._words |= noun.own
            whole = self._value(noun.of)
        elif self._band:
            self._words |= own_words(noun)
            whole = self._band[0]
        else:
            raise Unclear(f'I cannot tell what "the {name}" is a part of.', 'Add "of the …".', noun.head)
        start, stop = self._band[1] if self._band and name != "first" else _ZERO, None
        if bound:
            start, stop = self._ends(bound)
        elif noun.number:
            stop = _added(start, self._amount(noun.number))
        self._band = whole, stop or start
        return operation(Operator.PART, whole, start, *([stop] if stop else []))

    def _ends(self, bound: Part) -> tuple[Term, Term | None]:
        assert bound.word
        self._words |= bound.own
        if bound.nouns and bound.nouns.items[0].head.key in ("that", "this") and self._band:  # "Anything above that"
            self._words |= bound.nouns.items[0].own
            return self._band[1], None
        if bound.nouns:
            ends = [self._value(each) for each in bound.nouns.items]
            value = bound.word.value
            relation = value.relation if isinstance(value, Comparison) else ""
        else:
            assert isinstance(bound.word.value, Amount)
            allowed = bound.word.value.range
            ends: list[Term] = [Range.of("=", each, allowed.unit) for each in allowed.thresholds]
            relation = (relation_in(allowed) or ("",))[0]
        if relation in ("=", "!=") or (not relation and len(ends) != 2):
            raise Implausible(bound.word)
        return (ends[0], ends[1]) if not relation else (ends[0], None) if ">" in relation else (_ZERO, ends[0])


def _summed(terms: Sequence[Term], signs: Sequence[Operator]) -> Term:
    found = terms[0]
    for sign, term in zip(signs, terms[1:], strict=True):
        found = operation(sign, found, term)
    return found


def _added(start: Term, size: Range) -> Term:
    if type(start) is Range and (converted := start.to(size.unit)):
        return Range.of("=", converted.point + size.point, size.unit)
    return operation(Operator.PLUS, start, size)


def _only_describes(noun: Noun) -> bool:
    """ "Paid" and "heavy" are no quantities."""
    found = entry(noun.head.key)
    is_quality = could_be_a_quality(noun.head) and not (noun.determiner or is_among(noun.head.key, "quantities"))
    return len(noun.words) == 1 and (is_quality or ("participle" in found.forms and not found.is_noun))


def _is_bound(node: object) -> bool:
    return isinstance(node, Verb) and node.complement.kind in (PartKind.AMOUNT, PartKind.COMPARISON, PartKind.BETWEEN)


def _is_fraction(word: Word) -> bool:
    assert isinstance(word.value, Amount)
    allowed = word.value.range
    return allowed.unit == PERCENT or (not allowed.unit and 0 < allowed.thresholds[0] < 1)


def _moment(word: Word) -> Range:
    """The date or time in "5 March 2027", or in "after 5 March 2027"."""
    said = lowered(word.text)
    found = read_when(said, said.index(" ") + 1) if word.role == "OFFSET_WHEN" else (word.value, 0)
    allowed = found[0].range if found and isinstance(found[0], When) else None
    is_day = allowed and allowed.unit == DATE and allowed.thresholds[-1] - allowed.thresholds[0] == 1
    if allowed is None or not (is_day or allowed.point is not None):
        raise Implausible(word)
    return allowed

"""An English policy as it applies to one row of a table, and the names of the columns."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import cache, lru_cache, partial
from itertools import chain

from ...kb.engine.theory import Theory
from ...kb.engine.wording import ResultColumn, RowPolicy
from ...kb.errors import NotUnderstood
from ...kb.logic.context import Context
from ...kb.logic.expressions import INTERNAL, MEMBER, MET, VALUE, Operator, leaves, operator_of, valued
from ...kb.logic.matching import Binding, match, substituted
from ...kb.logic.predicates import (
    AMBIENT,
    AMOUNT,
    AMOUNT_GAP,
    ANYTHING,
    EXISTS,
    KNOWN,
    MAY,
    ME,
    MUST,
    PAST,
    SHOULD,
    SOMEONE,
    YOU,
    in_mode,
    is_now,
    kind,
    kind_named,
    mode_of,
    noun_of,
    owned,
    owned_noun,
    parts_of,
    timed,
    timed_event,
)
from ...kb.logic.ranges import Range
from ...kb.logic.rules import MEASURE, Compound, Literal, Rule, Term, Variable, forms_of, subterms, variables
from ...kb.logic.spelling import column_key
from ...kb.logic.units import CLOCK, CURRENCIES, DATE, is_calendar
from ...kb.logic.values import Value, value_of
from ..lexicon.amounts import Amount, read_amount
from ..lexicon.entries import entry, lemma
from ..lexicon.times import read_when
from ..lexicon.tokens import lowered, tidy
from ..meaning.implications import closure, event_names
from ..meaning.usage import Note
from ..write.speaker import Speaker

ROW = "case"
_FILLERS = frozenset(
    ["a", "an", "the", "any", "s", "is", "are", "am", "was", "were", "there", "do", "does", "of", "should"]
)
_SORTS = ("type", "kind", "category")
_OTHER_CURRENCY = re.compile("AED|ARS|BRL|CZK|DKK|EGP|HKD|HUF|IDR|ILS|KRW|MXN|MYR|NGN|NOK|NZD|PLN|RON|SEK|SGD|THB|ZAR")
_BIRTHS = ("date of birth", "birthdate", "dob", "born on", "born")
_NOW = {
    "@clock": ["time", "time of day", "clock time", "timestamp"],
    "@weekday": ["weekday", "day", "day of the week"],
    "@month": ["month"],
    "@date": ["date", "today", "timestamp", "day"],
    "@moment": ["timestamp", "date and time", "now", "date"],
}


def heading(column: str) -> tuple[str, str]:
    """The name and the unit in "Weight (kg)" or "amount_USD"."""
    if (coded := re.fullmatch(r"(.+?)[ _]([A-Za-z]{3})", column.strip())) and (
        coded[2].upper() in CURRENCIES or _OTHER_CURRENCY.match(coded[2])
    ):
        return coded[1], coded[2].upper()
    found = re.fullmatch(r"(.+?) ?[(\[](?:in )?([^\d()]+)[)\]]", column.strip())
    said = f"1 {lowered(found[2])}" if found else ""
    read = read_amount(said, 0) if found else None
    if found and read and read[1] == len(said) and isinstance(read[0], Amount) and read[0].range.point == 1:
        return found[1], read[0].range.unit
    return column, ""


@lru_cache(maxsize=65_536)
def keys(name: str) -> Sequence[Hashable]:
    return name, column_key(name), _content(name), _content(heading(name)[0])


@lru_cache(maxsize=65_536)
def spellings(text: str) -> Sequence[str]:
    """A value is data, so only its case, its spacing and a plural's ending may differ from the policy's word."""
    exact = tidy(text).lower()
    *first, last = re.split(r"[ _]+|(?<=\w)-(?=\w)", exact)
    return list(dict.fromkeys([exact, " ".join([*first, last]), " ".join([*first, last and entry(last).singular])]))


def shown_value(speaker: Speaker, known: Range) -> Value | None:
    """A text is as the user spelled it, and a weekday or a month is its name."""
    found = value_of(known)
    is_named = (
        found is None and is_calendar(known.unit) and len(known.cuts) == 2 and known.cuts[1][0] - known.cuts[0][0] == 1
    )
    return speaker.values(known).strip('"') if is_named or isinstance(found, str) else found


def is_date(operand: Term, is_counted_from: bool) -> bool:
    """Years can also be counted from "the birth year", which is a number."""
    noun = noun_of(operand)
    return noun.endswith(" date") or (is_counted_from and head_noun(noun) not in ("year", "month", "week", "day"))


def counted_nouns(rules: Sequence[Rule], listed: Collection[str]) -> set[str]:
    kinds = (kind_named(each) for rule in rules if listed for each in rule.body if variables(each.arguments))
    found = set(map(head_noun, kinds)).intersection(listed)
    for literal in forms_of(rules):
        if literal.predicate == KNOWN and type(variable := literal.arguments[0]) is Variable:
            found.add(head_noun(variable.name))
        for term in (
            (leaf for each in literal.arguments for leaf in leaves(each)) if literal.predicate[:1] == "#" else ()
        ):
            if type(term) is str and term.startswith("number of "):
                found.add(entry(head_noun(term)).singular)
    return found


def head_noun(noun: str) -> str:
    return noun.rstrip("'").rpartition(" ")[2]


def sources(usage: Mapping[str, str], quantity: Term) -> Sequence[tuple[Term, Sequence[str]]]:
    name = parts_of(quantity.functor) if type(quantity) is Compound else None
    if name and type(quantity) is Compound and name.rest[-2:] == (AMOUNT_GAP, "ago") and name.verb != "be":
        day = timed(Literal(name.but(rest=name.rest[:-2], tense=PAST), quantity.arguments), DATE)
        return [(day, names(usage, day, None))]
    if noun_of(quantity) != "age":
        return ()
    if type(quantity) is not Compound:
        return [(_BIRTHS[0], _BIRTHS)]
    owner = quantity.arguments[0]
    return [(owned(owner, _BIRTHS[0]), [*(f"{Speaker(usage).thing(owner)}'s {each}" for each in _BIRTHS), *_BIRTHS])]


def _content(name: str) -> Hashable:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    # "employee.years of service" is the years of the employee's service.
    spaced = re.sub(r"^([^.]+)\.([^.]+?)[ _]of[ _]([^.]+)$", r"\2 of \1 \3", spaced)
    words = re.findall(r"[^\W_]+|(?<= \")[^\w\s]+(?=\")", spaced.lower())
    if words[-1:] == ["a"]:  # "Grade A"
        words[-1] = "A"
    # "The age of the car is high" is "car age high".
    if "of" in words:
        start = words.index("of")
        end = next((place for place in range(start, len(words)) if words[place] in ("is", "are")), len(words))
        words = [*words[start:end], *words[:start], *words[end:]]
    content = [lemma(word) for word in words if word not in _FILLERS]
    # "Receipt attached" is "attached receipt", but "Raj emails Mia" is not "Mia emails Raj".
    return tuple(sorted(content) if len(content) < 3 else content) or name


def case_of(
    policy: Theory, given: Context, has_column: Callable[[str], bool], each: str | None, listed: Collection[str]
) -> RowPolicy:
    """Each rule about "an applicant" becomes a rule about the row's applicant; any other thing is "the" such thing."""
    general = [_with_plain_chains(rule) for rule in policy.rules if rule.name and variables(rule.head.arguments)]
    counted = counted_nouns(policy.rules, listed)
    concluded = {kind_named(rule.head) for rule in policy.rules if rule.name}
    sorts = _sorts(general) if any(map(has_column, _SORTS)) else set()
    if each:
        each = " ".join(entry(word).singular for word in each.lower().split())
    elif not sorts and 20 * len(general) >= len(policy.rules):  # One general rule among many is not about every row.
        each = _row_noun(general, lambda noun: has_column(noun) or noun in concluded)
        each = None if each in counted else each
    row = each or ROW
    named = (term for each in forms_of(rule for rule in policy.rules if rule.name) for term in subterms(each.arguments))
    things = counted.union(term for term in named if type(term) is str and given.decides(kind(term, term)))
    things |= _narrowed(general) - sorts
    rules, facts = (
        [],
        [*given, *([kind(each, row), *closure([kind(each, row)])] if each else []), Literal(ANYTHING, (row,))],
    )
    # Where a rule asks whether there is a call, a column "call" says that, and not what the row is.
    existing = {
        _noun(rule, term) if type(term := literal.arguments[0]) is Variable else term
        for rule in policy.rules
        for literal in rule.literals()
        if literal.predicate == EXISTS
    }

    def is_given(noun: str) -> bool:
        return noun not in existing and (noun in concluded or noun in sorts or has_column(noun))

    def individuals(rule: Rule) -> Binding:
        free = dict.fromkeys(variables([term for literal in rule.literals() for term in literal.arguments]))
        return {variable: _individual(rule, variable, row, is_given, things) for variable in free}

    about = cache(lambda names, literal: substituted(literal, dict(names)))
    own = [rule for rule in policy.rules if rule.name or rule.is_ground or rule.head.predicate in INTERNAL]
    for rule, names in _bound(list(map(_with_plain_chains, own)), individuals):
        facts += [kind(each, each) for each in names.values() if type(each) is str and each in things]
        amounts = {
            lit.arguments[0]: lit.range for lit in rule.body if lit.test and Literal(AMOUNT, lit.arguments) in rule.body
        }
        rules.append(rule.rewritten(partial(about, tuple((names | amounts).items()))))
    literals = forms_of(rules)
    facts += [
        each
        for each in literals
        if each.predicate in (ANYTHING, AMOUNT) or (each.arguments and kind_named(each) == each.arguments[0] != row)
    ]
    subjects = list(dict.fromkeys(each.arguments[0] for each in literals if kind_named(each)))
    heads = list(dict.fromkeys(rule.head for rule in rules))
    for rule in (rule for rule in policy.rules if not (rule.name or rule.is_ground or rule.head.predicate in INTERNAL)):
        free = set(variables(term for literal in rule.literals() for term in literal.arguments))
        bindings: list[Binding] = (
            [dict.fromkeys(free, subject) for subject in subjects]
            if len(free) == 1 and kind_named(rule.head)
            else [b for head in heads if (b := match(rule.body[0], head)) is not None]
        )
        rules += [rule.rewritten(lambda literal, names=names: substituted(literal, names)) for names in bindings]
    rules = _needed(list(dict.fromkeys(rules)), set(facts), has_column)
    return RowPolicy(Theory(rules, policy.priorities.stated, policy.conflicts), list(dict.fromkeys(facts)), each)


def _with_plain_chains(rule: Rule) -> Rule:
    """A row has one thing of each kind, so a case of a chain is met or not for the whole row."""
    if not (rule.exceptions or rule.head.predicate == MET):
        return rule
    return rule.rewritten(lambda each: each._replace(arguments=each.arguments[:2]) if each.predicate == MET else each)


def _bound(rules: list[Rule], individuals: Callable[[Rule], Binding]) -> Iterable[tuple[Rule, Binding]]:
    """A rule that serves a piece of advice, for its "otherwise" or its arithmetic, is about the same things as that."""
    served: dict[object, list[Binding]] = defaultdict(list)
    bindings = list(map(individuals, rules))
    for rule, names in zip(rules, bindings, strict=True):
        if rule.name and names:
            terms = (term for each in rule.literals() for term in each.arguments if operator_of(term))
            for key in (rule.body, *terms):
                if names not in served[key]:
                    served[key].append(names)
    for rule, own in zip(rules, bindings, strict=True):
        key = {MET: rule.body, VALUE: rule.head.arguments and rule.head.arguments[0]}.get(rule.head.predicate)
        for names in (not rule.name and served.get(key)) or [own]:
            yield rule, own | names


def _needed(rules: list[Rule], given: set[Literal], has_column: Callable[[str], bool]) -> list[Rule]:
    """Without the definitions that nothing uses or could satisfy, so that no column is asked for in vain."""
    concluded = {rule.head for rule in rules if rule.name}
    advice = [rule for rule in rules if rule.name or rule.head.predicate in INTERNAL]
    used = {literal for rule in advice for part in (rule.body, *rule.exceptions) for literal in part}

    def is_known(literal: Literal) -> bool:
        return (
            literal in concluded
            or literal in given
            or has_column(kind_named(literal) or literal.predicate.replace("_", ""))
        )

    return [
        rule
        for rule in rules
        if rule.name
        or rule.head.predicate in INTERNAL
        or (not rule.head.positive and rule.body[0] in concluded)
        or (rule.head in used and all(map(is_known, rule.body)))
    ]


def _noun(rule: Rule, variable: Variable) -> str:
    return (
        next(
            (
                kind_named(each)
                for each in chain(rule.body, *rule.exceptions)
                if each.arguments == (variable,) and each.positive and kind_named(each) not in ("", "anything")
            ),
            "",
        )
        if not variable.name.startswith("some")
        else ""
    )


def _sorts(rules: list[Rule]) -> set[str]:
    """Kinds that a column "category" tells apart, as in "Reimburse meals. Never reimburse taxis."."""
    nouns = defaultdict(set)
    for rule in rules:
        if noun := _noun(rule, variables(rule.head.arguments)[0]):
            nouns[rule.head.predicate].add(noun)
    apart = [found for found in nouns.values() if len({noun.rpartition(" ")[2] for noun in found}) > 1]
    return set().union(*apart)


def _narrowed(rules: list[Rule]) -> set[str]:
    """ "Expense", where one action is advised for expenses and for work-related ones, which have to meet."""
    acted_on = (rule for rule in rules if not variables(rule.head.arguments[:1]))
    nouns = {(rule.head.predicate, _noun(rule, variables(rule.head.arguments)[0])) for rule in acted_on}
    return {head_noun(noun) for action, noun in nouns if " " in noun and (action, head_noun(noun)) in nouns}


def _row_noun(rules: list[Rule], is_given: Callable[[str], bool]) -> str | None:
    """The one kind that every general rule is about and that no column or rule tells."""
    subjects = [(rule, variables(rule.head.arguments)[0]) for rule in rules]
    nouns = {_noun(rule, variable) for rule, variable in subjects}
    found = set()
    for rule, variable in subjects:
        noun = _noun(rule, variable)
        modifier, _, head = noun.rpartition(" ")
        about = [each for each in chain(rule.body, *rule.exceptions) if variable in variables(each.arguments)]
        # In "lay dust sheets if the carpet is new", nothing asks which sheets are dust sheets.
        is_one_name = (
            len(rule.body) > len(about)
            and not entry(noun.partition(" ")[0]).is_adjective
            and sum(each.rpartition(" ")[2] == head for each in nouns) == 1
            and not any(map(is_given, [noun, modifier, *_SORTS, *(f"{head} {word}" for word in _SORTS)]))
        )
        # For "an expense over $100", a column "expense" holds the amount.
        is_measured = any(variable in each.quantities for each in about)
        if head and (is_measured or not is_given(head)) and (len(about) > 1 or (modifier and not is_one_name)):
            found.add(head)
    return found.pop() if len(found) == 1 else None


def _individual(
    rule: Rule, variable: Variable, row: str, is_given: Callable[[str], bool], things: Collection[str]
) -> Term:
    noun, in_head = _noun(rule, variable), variables(rule.head.arguments)
    if rule.head.predicate == MEMBER and rule.head.arguments[1] == variable:
        return head_noun(variable.name)
    if head_noun(noun) in things:  # "A flight" and "the flight" are one thing.
        return head_noun(noun)
    # In "for premium customers", being of the kind is the whole condition, so it cannot go without saying.
    if noun and sum(variable in variables(each.arguments) for each in rule.literals()) == 1:
        return head_noun(noun) if " " in noun else row
    if in_head[:1] == [variable] and (
        variable in variables(rule.head.arguments[:1]) or not noun or noun.endswith(row) or is_given(noun)
    ):
        return row
    return (
        row
        if noun == row
        or (
            noun
            and not in_head
            and is_given(noun)
            and any(each.arguments[:1] == (variable,) and kind_named(each) != noun for each in rule.body)
        )
        else noun or SOMEONE
    )


def _speaker(usage: Mapping[str, str], each: str | None) -> Speaker:
    return Speaker({**usage, each or ROW: f"the {each or ROW}"})


def _without_subject(speaker: Speaker, literal: Literal) -> str:
    said, subject = speaker.clause(literal), speaker.thing(literal.arguments[0], 0)
    for term in literal.arguments[:2]:
        subject = speaker.thing(term, 0)
        if said.startswith(subject + " "):
            return said[len(subject) + 1 :]
    return said


def names(usage: Mapping[str, str], subject: Literal | Term, each: str | None) -> Sequence[str]:
    speaker, row = _speaker(usage, each), each or ROW
    if isinstance(subject, Literal):
        if not subject.arguments or not parts_of(subject.predicate):
            return [str(subject), usage.get(Note.BARE.of(subject.predicate), str(subject))]
        full, short = speaker.clause(subject), _without_subject(speaker, subject)
        found = [short, full] if row in subject.arguments[:2] and row == ROW else [full, short]
        return [*found, re.sub(r"^(has|have|my|your) (been )?", "", short), re.sub(r"^(my|your|I) ", "", full)]
    if is_now(subject):
        return _NOW.get(str(subject), [str(subject)[1:]])
    if type(subject) is Compound and (event := timed_event(subject)):
        said = names(usage, event, each)
        # The bare clause comes last, since it first of all names whether the event happens.
        words = ("at", "on", "time", "date") if subject.functor.startswith(CLOCK) else ("on", "at", "date", "time")
        timed = [f"{name} {word}" for name in said for word in words]
        nouns = [noun for scale in (DATE, CLOCK) for noun in event_names(event, scale)]
        return [*timed, *nouns, *said]
    if type(subject) is Compound and (parts := parts_of(subject.functor)):
        words = [
            *parts.subject[1:],
            *([parts.verb] if parts.verb not in ("be", "have", "exist") else []),
            *(word for word in parts.rest if word not in ("#", "_")),
        ]
        things = [speaker.thing(term) for term in subject.arguments if term not in (row, SOMEONE, ME, AMBIENT)]
        owner = [f"{things[0]}'s"] if parts.verb == "have" and len(things) == 1 else things
        return [" ".join([*owner, *words]), " ".join(words), " ".join(["number of", *words])]
    if noun := owned_noun(subject):
        assert type(subject) is Compound
        return [noun, speaker.thing(subject)] if subject.arguments[0] == row else [speaker.thing(subject), noun]
    return [
        said := speaker.thing(subject).removeprefix("the "),
        said.removeprefix("number of "),
        *(["amount", "cost", "value", "size", "weight", "age", "distance", "length"] if subject == row else []),
    ]


def choice(usage: Mapping[str, str], atom: Literal, each: str | None) -> tuple[Sequence[str], str] | None:
    """ "The colour is red" can be told by a column "colour", and "is a meal" by a column "category"."""
    value = kind_named(atom)
    if not value and atom.predicate in ("_ be in _", "_ be from _", "_ be to _") and type(atom.arguments[1]) is str:
        preposition = atom.predicate.split()[2]
        return [preposition, {"in": "location", "from": "sender", "to": "destination"}[preposition]], atom.arguments[1]
    if not value:
        return None
    subject = atom.arguments[0]
    own = (
        ["weather"]
        if subject == AMBIENT
        else names(usage, subject, each)[:2]
        if subject != (each or ROW)
        else [each or ROW]
    )
    nominal = subject != AMBIENT and usage.get(atom.predicate, "").startswith(("a ", "an "))
    # Where the policy speaks of "the category", that column says nothing of other things.
    spare = [word for word in _SORTS if nominal and word not in usage]
    return [*own, *(f"{own[0]} {word}" for word in _SORTS if nominal), *spare], value


def outcomes(usage: Mapping[str, str], heads: Iterable[Literal], each: str | None) -> list[ResultColumn]:
    speaker, found, values = _speaker(usage, each), {}, defaultdict(list)
    heads = list(heads)
    permitted = {in_mode(head, SHOULD) for head in heads if mode_of(head) == MAY}
    for head in heads:
        if head.predicate == MEASURE or valued(head) is not None:
            values[_unadjusted(head.arguments[0])].append(head)
            continue
        atom = in_mode(head, SHOULD) if mode_of(head) else head.atom
        if head.positive or atom not in permitted:
            atom = head.atom if mode_of(head) == MAY else atom
            about_row = (each or ROW) in atom.arguments[:2] and atom.arguments[0] != YOU
            name = _without_subject(speaker, atom) if about_row else speaker.clause(atom, command=True)
            name = re.sub(rf"^(is|you) | the {ROW}\b", "", name.strip("`"))
            should = in_mode(atom, SHOULD) if mode_of(atom) else atom
            denials = (-should, in_mode(atom, MUST, False)) if mode_of(atom) == SHOULD else (-should,)
            found.setdefault(atom, ResultColumn(name, tuple(dict.fromkeys([atom, should])), denials))
    return [*found.values(), *(_value_column(speaker, names(usage, q, each)[0], q, own) for q, own in values.items())]


def _unadjusted(quantity: Term) -> Term:
    while type(quantity) is Compound and quantity.functor is Operator.UNADJUSTED:
        quantity = quantity.arguments[0]
    return quantity


def _value_column(speaker: Speaker, name: str, quantity: Term, heads: Sequence[Literal]) -> ResultColumn:
    """A quantity that rules only ever bound, as by "at most $50", has those words for its values."""
    figures = {head: head.range for head in heads if head.predicate == MEASURE}
    written = [*figures.values(), *(head.arguments[1] for head in heads if head.predicate == VALUE)]
    unit = next((each.unit for each in written if type(each) is Range and each.unit), "")
    values = {head: shown_value(speaker, figure.to(unit) or figure) for head, figure in figures.items()}
    pairs = tuple((head, value) for head, value in values.items() if value is not None)
    if figures and not pairs:
        return ResultColumn(name, values=tuple((head, speaker.values(figure)) for head, figure in figures.items()))
    return ResultColumn(name, values=pairs, quantity=quantity, unit=unit)


def amount(text: str) -> Range:
    said = re.sub(r"^-?[\d.]+e[+-]?\d{1,2}\b", lambda found: format(Decimal(found[0]), "f"), lowered(tidy(text)))
    when = read_when(f"it is {said}", 6)
    if when and when[0].range and when[1] == len(said) + 6:
        return when[0].range
    found = read_amount(said, 0)
    if found and isinstance(found[0], Amount) and found[1] == len(said):
        return found[0].range
    raise NotUnderstood(f'I cannot read "{text}".', "Write it like 12.5, $40, 3 kg, 17:30, Monday or 2027-03-05.")

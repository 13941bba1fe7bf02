"""Literals in words, from the user's side or from the assistant's."""

import re
from fractions import Fraction

from ...kb.logic.expressions import ADJUSTMENT, MET, TEXT_TESTS, VALUE, Operator, operator_of
from ...kb.logic.predicates import (
    AMBIENT,
    EXISTS,
    MAY,
    SHOULD,
    SOMEONE,
    YOU,
    Predicate,
    is_now,
    kind_named,
    noun_of,
    owned_noun,
    parts_of,
    timed_event,
)
from ...kb.logic.predicates import predicate as predicate_of
from ...kb.logic.ranges import Range
from ...kb.logic.rules import DIFFERENCE, Compound, Literal, Term, Variable, subterms
from ...kb.logic.units import CLOCK, MOMENT, TEXT, is_calendar
from ..lexicon.amount_words import write_amount, write_number, write_roughly
from ..lexicon.amounts import RELATION_WORDS, is_duration, relation_in
from ..lexicon.entries import article, conjugated, entry, is_among, is_inflected, pluralised, words
from ..lexicon.times import MONTHS, write_moment, write_when
from ..meaning.attachment import may_say_which
from ..meaning.relations import STATED_FOR
from ..meaning.usage import STATED, Note
from .noun_phrases import AFTER_VERBS, NOBODY, PERSONS, SUBJECT, NounPhrases
from .verb_groups import verb_group

_ANY = {"someone": "anyone", "something": "anything"}
_MEASURING = {"cost": "cost", "weight": "weigh"}
_IN_TIME = {">": "after", "<": "before", ">=": "no earlier than", "<=": "no later than"}
_IS = predicate_of("be", "#")
_TESTS = {Operator.CONTAINS: ("contain",), Operator.STARTS: ("start", "with"), Operator.ENDS: ("end", "with")}


class Speaker(NounPhrases):
    def quantity(self, term: Term) -> str:
        if is_now(term):
            return {"@clock": "the time", "@weekday": "the day of the week", MOMENT: "today"}.get(
                str(term), f"the {str(term)[1:]}"
            )
        if event := timed_event(term):
            return f"when {self.clause(event)}"
        if type(term) is Compound and term.functor == STATED_FOR and is_among(noun_of(term.arguments[0]), "limits"):
            return f"{self.thing(term.arguments[0], SUBJECT)} for {self.thing(term.arguments[1])}"
        if type(term) is Compound and "#" in term.functor and (parts := parts_of(term.functor)):
            return f'the number in "{self._filled(parts, term.arguments, True, term.functor, "…")}"'
        return self.thing(term, SUBJECT)

    def clause(self, literal: Literal, command: bool = False) -> str:
        """With `command`, what the assistant should do is put as an imperative."""
        if literal.test is not None:
            return self._comparison(literal)
        if literal.predicate == VALUE:
            quantity, value = literal.arguments[0], self.workings.expression(literal.arguments[1])
            if type(quantity) is Compound and (parts := parts_of(quantity.functor)) and "#" in parts.rest:
                return self._filled(parts, quantity.arguments, True, quantity.functor, value)
            return f"{self.quantity(quantity)} is {value}"
        if literal.predicate == ADJUSTMENT:
            return self.workings.adjustment(self.thing(literal.arguments[0], SUBJECT), literal.arguments[1])
        if literal.predicate == MET:
            return "an earlier case applies"
        parts = parts_of(literal.predicate)
        if parts is None:
            if literal.arguments or not re.fullmatch(r"\w+", literal.predicate):
                return f"`{literal}`" + (" holds" if self.replying else "")
            shown = self.usage.get(Note.BARE.of(literal.predicate))
            if not self.replying:
                return ("not " if not literal.positive else "") + (shown or literal.predicate)
            if longer := self.long_forms.get(literal.predicate):
                return self.clause(longer if literal.positive else -longer)
            return (
                f'"{shown}" is {"true" if literal.positive else "false"}'
                if shown and not re.fullmatch(r"\w*[\d_]\w*|.", shown)
                else f"`{literal}` holds"
            )
        is_ours = command and parts.mode == SHOULD and literal.arguments[0] == YOU
        if is_ours and self.usage.get(parts) in ("will", STATED) and not self.replying:
            return self._filled(parts.but(mode=""), literal.arguments, literal.positive, parts)
        if is_ours and self._is_command(parts, literal.positive):
            rest = self._rest(parts, list(literal.arguments[1:]), subject=YOU)
            if self.usage.get(parts) == "ban" and not (literal.positive or self.never or parts.rest[1:]):
                return re.sub("^(an?|any|the) ", "no ", rest[0])
            denial = [] if literal.positive else ["never" if self.never else "do not"]
            return " ".join([*denial, parts.verb, *rest])
        if literal.predicate == EXISTS:
            return self._existence(literal)
        is_banned = parts.verb == "give" and self.usage.get(parts.but(mode=SHOULD)) == "ban" and not parts.rest[1:]
        deed = noun_of(literal.arguments[-1]) or getattr(literal.arguments[-1], "name", "") if is_banned else ""
        if is_inflected(deed, "ing") and deed not in ("funding", "pudding", "training", "warning"):
            return self._filled(parts.but(verb="allow", rest=[deed]), literal.arguments[:1], literal.positive, "")
        is_terse = (
            literal.arguments == (AMBIENT,) and literal.positive and not (self.replying or self._asking or command)
        )
        if is_terse and self.in_rule and kind_named(literal) in words("words of possibility"):
            return kind_named(literal)  # In "if it is possible" the "it" might be a thing.
        return self._filled(parts, literal.arguments, literal.positive, literal.predicate)

    def _is_command(self, parts: Predicate, positive: bool) -> bool:
        """Where the user said "you cannot" or "a fault must be raised", so does the read-back."""
        is_unable = not positive and not self.never and self.usage.get(parts.but(mode=MAY)) in ("can", "may")
        is_state = parts.perfect or parts.verb in ("be", "need") or (parts.verb == "have" and parts.rest[:1] == ("to",))
        return self.replying or not (is_unable or is_state or self._stays_passive(parts, positive))

    def _is_level(self, parts: Predicate) -> bool:
        return any(Note.LEVEL.of(each) in self.usage for each in (parts, parts.but(mode=MAY)))

    def _stays_passive(self, parts: Predicate, positive: bool) -> bool:
        said = entry(self.usage.get(Note.PARTICIPLE.of(parts.verb), ""))
        if parts.mode and said.is_adjective and not said.is_verb:  # "Must be unused" has no active form.
            return True
        modes = [parts.mode] if positive or parts.mode != SHOULD else [SHOULD, MAY]
        return not self.replying and any(Note.PASSIVE.of(parts.but(mode=each)) in self.usage for each in modes)

    def question(self, literal: Literal) -> str:
        """The yes/no question that asks for a literal, without its question mark."""
        if not literal.arguments:
            longer = self.long_forms.get(literal.predicate)
            shown = self.usage.get(Note.BARE.of(literal.predicate))
            return self.question(longer) if longer else f'is "{shown}" true' if shown else f"does `{literal.atom}` hold"
        if literal.test is None and parts_of(literal.predicate) is None:
            return f"does `{literal.atom}` hold"
        self._asking = True
        said = self.clause(literal if literal.test else literal.atom)
        self._asking = False
        return re.sub(r"^(it|there) (is|are)\b", r"\2 \1", said)

    def _existence(self, literal: Literal) -> str:
        (term,) = literal.arguments
        shown = self.thing(term)
        if not literal.positive:
            shown = "no " + re.sub("^(an?|any|the) ", "", shown)
        elif shown.startswith(("any ", "the ")) and type(term) is str and not self._is_plural(term):
            shown = shown if entry(shown.rpartition(" ")[2]).plural else f"{article(shown[4:])} {shown[4:]}"
        is_plural = self._is_plural(term) or (type(term) is str and entry(shown.rpartition(" ")[2]).plural)
        is_plural = is_plural and not re.match("an? ", shown)
        return f"there {'are' if is_plural else 'is'} {shown}"

    def _comparison(self, literal: Literal) -> str:
        quantity, allowed, positive = literal.arguments[0], literal.range, True
        calendar = is_calendar(allowed.unit)
        if type(quantity) is Compound and (special := self._test(quantity, allowed)):
            return special
        if (
            len(allowed.cuts) > 2
            and len(allowed.complement().cuts) == 2
            and (not calendar or allowed.complement().point is not None)
        ):
            allowed, positive = allowed.complement(), False
        if allowed.unit == TEXT or (calendar and not is_now(quantity) and not timed_event(quantity)):
            return self._filled(_IS, (quantity,), positive, "", self.values(allowed))
        if calendar and literal.predicate != DIFFERENCE:
            event = timed_event(quantity)
            if event and (since := parts_of(event.predicate)) and since.rest[-1:] == ("since",):
                return self._since(event, literal.range)
            start = self.clause(event if positive else -event) if event else "it is" + (" not" if not positive else "")
            return f"{start} {write_when(allowed, marked=bool(event))}"

        other, factor = literal.arguments[1:] or (None, 1)
        if operator_of(quantity) is Operator.GAP and type(quantity) is Compound:
            quantity, other = quantity.arguments

        def amount(relations: dict[str, str]) -> str:
            if other is None:
                return (self.replying and write_roughly(allowed)) or write_amount(allowed, relations)
            assert isinstance(factor, int | Fraction)
            times = (
                ""
                if factor == 1
                else f"{write_number(factor, '')} times "
                if factor > 1
                else f"{write_number(factor * 100, 'percent')} of "
            )
            is_dated = any(is_now(each) or is_among(noun_of(each), "moments") for each in (quantity, other))
            is_dated = is_dated and not (type(quantity) is Compound and parts_of(quantity.functor))
            relation = write_amount(allowed, _IN_TIME if is_dated else relations).removesuffix("0")
            if not relation:
                relation = "the same as " if is_among(noun_of(other), "attributes") else "equal to "
            return relation + times + self.workings.expression(other, 1)

        if type(quantity) is Compound and type(other) is Compound and _are_rivals(quantity, other):
            return self._against(quantity, other.arguments[0], factor, allowed, positive)
        if other is not None and (event := timed_event(quantity)):
            return f"{self.clause(event)} {amount(_IN_TIME)}"
        if (
            type(quantity) is Compound
            and (parts := parts_of(quantity.functor))
            and (parts.subject[0] == "#" or other is not None or parts.verb != "be" or parts.rest[1:])
        ):
            is_level = Note.LEVEL.of(parts) in self.usage and not is_duration(allowed.unit)
            relations = RELATION_WORDS if is_level else AFTER_VERBS
            return self._filled(
                parts, quantity.arguments, positive, quantity.functor, amount(relations), allowed.point == 1
            )
        verb = _MEASURING.get(owned_noun(quantity)) if other is None else None
        if verb and type(quantity) is Compound:
            return self._filled(predicate_of(verb, "#"), quantity.arguments, positive, "", amount(AFTER_VERBS))
        return self._filled(_IS, (quantity,), positive, "", amount(RELATION_WORDS))

    def _since(self, event: Literal, allowed: Range) -> str:
        """What has been so since a day has been so since any later one, so only the last is named."""
        is_later = allowed.cuts[0][0] > 0 and allowed.cuts[-1] in (
            allowed.cuts[0],
            *Range.everything(allowed.unit).cuts,
        )
        last = (allowed.complement() if is_later else allowed).thresholds[-1] - (allowed.unit not in (CLOCK, MOMENT))
        said = f"{self.clause(event)} {write_moment(last, allowed.unit)}"
        return f"it is not the case that ({said})" if is_later else said

    def _against(self, quantity: Compound, rival: Term, factor: Term, allowed: Range, positive: bool) -> str:
        """ "Tom has more points than Ann", "Tom earns at least twice as much as Ann"."""
        parts, (relation, _) = parts_of(quantity.functor), relation_in(allowed) or ("=", None)
        assert parts and isinstance(factor, int | Fraction)
        noun = self.usage.get(Note.COUNTED.of(" ".join(parts.rest[parts.rest.index("#") + 1 :])), "")
        less, much = ("fewer", "many") if noun and entry(noun.split()[-1]).plural else ("less", "much")
        amount, link = {">": "more", "<": less}.get(relation), "than"
        if factor != 1 or not amount:
            times = {1: "", 2: "twice ", Fraction(1, 2): "half "}.get(factor, f"{write_number(factor, '')} times ")
            amount, link = f"{AFTER_VERBS[relation]} {times}as {much}", "as"
        said = self._filled(parts, quantity.arguments, positive, quantity.functor, amount)
        return f"{said} {link} {self.thing(rival)}"

    def _test(self, test: Compound, allowed: Range) -> str | None:
        """A test of a text, of the time between two moments, or of how many things fit."""
        operator, operands = operator_of(test), test.arguments
        if operator in TEXT_TESTS:
            verb, *rest = _TESTS[Operator(test.functor)]
            return self._filled(predicate_of(verb, [*rest, "_"]), operands, allowed.has(1), "")
        if operator in (Operator.AFTER, Operator.BEFORE, Operator.WITHIN):
            gap, event = f"{write_amount(allowed, AFTER_VERBS)} {test.functor[1:]}", timed_event(operands[0])
            positive = operator is not Operator.WITHIN or allowed.has(0)
            if operator is Operator.WITHIN:
                gap = f"within {write_number(allowed.thresholds[-1], allowed.unit)} of"
            if event or operands[0] == MOMENT:
                now = "it is" if operands[2] == Range.of("=", 1, "minute") else "today is"
                start = self.clause(event if positive else -event) if event else now if positive else f"{now} not"
                return f"{start} {gap} {self.workings.expression(operands[1], 3)}"
            return self._filled(_IS, operands[:1], positive, "", f"{gap} {self.workings.expression(operands[1], 3)}")
        for group in (each.functor for each in subterms(operands) if type(each) is Compound):
            if listed_ := self.usage.get(Note.LIST.of(group)):
                exactly = "exactly " if allowed.point else ""
                return f"{exactly}{write_amount(allowed, AFTER_VERBS)} of these hold: {listed_}"
            if clause := self.usage.get(Note.CLAUSE.of(group)):
                stated = self.usage.get(Note.RANGE.of(group)) == repr(allowed)
                return clause if stated else f"it is not the case that ({clause})"
        return None

    def _filled(
        self,
        parts: Predicate,
        arguments: tuple[Term, ...],
        positive: bool,
        predicate: str,
        amount: str = "",
        one: bool = False,
    ) -> str:
        terms, voice = list(arguments), self.usage.get(predicate, "")
        is_level = self._is_level(parts)
        spare = self.usage.get(Note.BEFORE.of(predicate))
        if spare == "within":
            spare, amount, positive = _within(amount, positive, parts)
        if spare == "within" and parts.rest[:2] == ("#", "from"):
            parts = parts.but(rest=["#", "of", *parts.rest[2:]])
        if spare:
            parts = parts.but(rest=[f"{spare} {word}" if word == "#" else word for word in parts.rest])
        is_none = parts.rest[:1] == ("not",) and parts.perfect and parts.verb == "be" and terms[0] not in NOBODY
        if parts.rest[:1] == ("not",) and parts.perfect:  # How long something has not been so.
            if not positive:
                return f"it is not the case that ({self._filled(parts, arguments, True, predicate, amount, one)})"
            parts, positive = parts.but(rest=[word for word in parts.rest[1:] if word != spare or word != "in"]), False
            parts = (
                parts
                if "for" in parts.rest or "#" not in parts.rest
                else parts.but(rest=[*parts.rest[:-1], "for", "#"])
            )
        if parts.verb == "exist" and parts.subject == ("_",):
            there = "has been" if parts.perfect else "is"
            said = self._existence(Literal(EXISTS, arguments[:1], positive))
            return " ".join(
                [re.sub("^there (is|are)", f"there {there}", said), *self._rest(parts, terms[1:], amount, one)]
            )
        gap = parts.rest.index("_") if "_" in parts.rest else -1
        passive = (
            parts.subject == ("_",) and terms[0] == SOMEONE and parts.verb not in ("be", "have") and not parts.mode
        )
        passive = passive or (
            parts.subject == ("_",) and self._stays_passive(parts, positive) and terms[0] in (YOU, SOMEONE)
        )
        is_stranded = gap == 1 and not parts.rest[2:] and parts.rest[0] in words("prepositions")  # "Is paid for"
        passive = passive and (gap == 0 or is_stranded or (gap == 1 and parts.rest[0] in words("particles")))
        passive = passive and not (voice == "ing" and gap == 1 and parts.rest[0] in ("in", "on", "at", "near"))
        if (
            parts.mode == SHOULD
            and not positive
            and (terms[:1] != [YOU] or not self.replying or parts.verb in words("verbs of managing"))
        ):
            voice = voice or self.usage.get(parts.but(mode=MAY), "")
        placed = self.usage.get(Note.PLACED.of(predicate)) or self.usage.get(Note.PLACED.of(parts.but(mode=MAY)))
        if passive and parts.rest[1:2] == ("of",) and parts.rest[3:5] == ("to", "_"):  # "Ann is paid a fee of $5."
            terms = [terms.pop(parts.rest[:5].count("_")), *terms[1:]]
            parts = parts.but(rest=parts.rest[:3] + parts.rest[5:])
        elif passive:
            del terms[0]
            parts = parts.but(rest=parts.rest[:gap] + parts.rest[gap + 1 :])
        elif self._counts_its_objects(parts, terms) and amount and not spare:  # "3 windows are closed."
            passive, parts = True, parts.but(subject=parts.rest, rest=())
        if parts.mode == SHOULD and not positive and voice == "must" and not self.never:
            voice = ""  # "Must not" would read back as firm.
        if parts.subject == ("_",) and terms[0] in NOBODY and not positive and not parts.mode:
            subject, plural, positive = NOBODY[terms.pop(0)], False, True
        elif parts.subject[0] == "#":
            subject, plural = (
                self._counted(amount, " ".join(parts.subject[1:]), one),
                not (one or amount.endswith(" 1")),
            )
            if parts.verb == "exist":
                there = f"there {'are' if plural else 'is'} {'' if positive else 'not '}{subject}"
                return " ".join([there, *self._rest(parts, terms)])
        else:
            term = terms.pop(0)
            subject = _ambient(parts) if term == AMBIENT else self.thing(term, SUBJECT)
            plural = subject in ("you", "we", "they") or self._is_plural(term)
            is_unable = parts.mode == SHOULD and voice == "can"
            if not (positive or self._asking) and (is_unable or not parts.mode) and self._is_any(term):
                is_none, parts = True, parts.but(mode=MAY) if is_unable else parts
            if is_none:
                subject, positive = "no " + re.sub("^(an?|any|the) ", "", subject), True
            plural = plural or (type(term) is Range and bool(parts.subject[1:]) and term.point != 1)
            subject = self._counted(subject, " ".join(parts.subject[1:]), type(term) is Range and term.point == 1)
            if parts.rest[-2:] == (placed, "_") and not self.replying:  # "The link to the office is down."
                subject, parts = f"{subject} {placed} {self.thing(terms.pop())}", parts.but(rest=parts.rest[:-2])
        verbs = verb_group(
            parts, voice, passive, positive, "I" if subject == "I" else "they" if plural else "it", self._asking
        )
        if self.never and "not" in verbs:
            plain = verb_group(
                parts, voice, passive, True, "I" if subject == "I" else "they" if plural else "it", False
            )
            verbs = ["never", *plain] if verbs[0] in ("do", "does", "did") else [verbs[0], "never", *verbs[2:]]
        elif self.never and verbs[0] == "cannot":
            verbs[:1] = ["can", "never"]
        # The user's "travelling" or "swollen", where there are two.
        for form in ("ing", "participle") if verbs[1:] else ("past",):
            if (own := self.usage.get(Note[form.upper()].of(parts.verb))) and verbs[-1] == conjugated(parts.verb, form):
                verbs[-1] = own
        has_agent = not passive and parts.verb != "be" and parts.subject == ("_",)
        rest = self._rest(parts, terms, amount, one, arguments[0] if has_agent else None, is_level)
        rest = rest if positive else [_ANY.get(each, each) for each in rest]
        if parts.verb == "be" and (not amount or parts.perfect):
            rest = self._with_article(parts, rest, plural and subject not in ("you", "they"))
        return " ".join([verbs[0], subject, *verbs[1:], *rest] if self._asking else [subject, *verbs, *rest])

    def _counts_its_objects(self, parts: Predicate, terms: list[Term]) -> bool:
        is_agentless = terms == [SOMEONE] and parts.verb not in ("be", "have") and not parts.mode
        return is_agentless and parts.rest[:1] == ("#",) and Note.COUNTED.of(" ".join(parts.rest[1:])) in self.usage

    def _with_article(self, parts: Predicate, rest: list[str], plural: bool) -> list[str]:
        for size in range(len(parts.rest), 0, -1):
            shown = self.usage.get(Note.KIND.of(" ".join(parts.rest[:size])), "")
            if "_" not in parts.rest[:size] and shown not in ("", "ing", "past", "will"):
                countable = re.match("an? ", shown)
                return [pluralised(shown[countable.end() :]) if plural and countable else shown, *rest[size:]]
        return rest

    def _rest(
        self,
        parts: Predicate,
        terms: list[Term],
        amount: str = "",
        one: bool = False,
        subject: Term | None = None,
        is_level: bool = False,
    ) -> list[str]:
        found, rest = [], list(parts.rest)
        while rest:
            word = rest.pop(0)
            if word not in ("_", "#"):
                found.append(word.title() if word in MONTHS and "by" in found[-2:] else word)
                continue
            term = terms.pop(0) if word == "_" else None
            if type(term) is Variable and term in self.conditioned and rest and may_say_which(parts.verb, rest[0]):
                self._plain.add(term)  # In "any knife on the counter" the phrase would say which knife.
            is_reflexive = term is not None and term == subject and not self.replying and term not in PERSONS
            is_reflexive = is_reflexive and not (parts.verb in ("let", "allow") and "me" in found)
            is_reflexive = is_reflexive and found[-1:] not in (["in"], ["on"], ["under"], ["inside"], ["near"])
            shown = amount if term is None else self._reflexive(term) if is_reflexive else self.thing(term)
            if type(term) is Range and (is_level or self._is_level(parts)):
                shown = self.values(term)
            if found[-1:] == ["at"] and shown.startswith("at "):
                shown = shown.replace("at least", "no less than").replace("at most", "no more than")
            if term is None or type(term) is Range:
                size = next(
                    (
                        n
                        for n in range(len(rest), 0, -1)
                        if Note.COUNTED.of(" ".join(rest[:n])) in self.usage or rest[:n] == ["time"]
                    ),
                    0,
                )
                shown = self._counted(shown, " ".join(rest[:size]), one if term is None else term.point == 1)
                del rest[:size]
            verb = found[-2] if found[-3:-2] == ["to"] else "" if found[1:] else parts.verb
            splits = bool(verb and found) and _splits(verb, found[-1], shown, rest[0] if rest else "")
            splits = splits or (subject is not None and not rest and _is_kept_switched(parts.verb, found, shown))
            found.insert(len(found) - splits, shown)  # "Wake me up."
        return found


def _are_rivals(one: Compound, other: Compound) -> bool:
    """Whether they are the same amount of two different subjects."""
    parts = parts_of(one.functor)
    return (
        bool(parts and "#" in parts.rest) and one.functor == other.functor and one.arguments[1:] == other.arguments[1:]
    )


def _is_kept_switched(verb: str, between: list[str], thing: str) -> bool:
    """ "Keep the light off", unlike "keep off the grass"."""
    is_kept = verb in ("keep", "leave") and between in (["on"], ["off"])
    return is_kept and is_among(thing.lower(), "things that are switched")


def _splits(verb: str, particle: str, thing: str, following: str) -> bool:
    """Whether the object goes before the particle: "wake me up", "move the car away from the gate"."""
    if thing in ("itself", "themselves") or (
        thing in ("me", "you", "us", "it", "them")
        and verb in ("let", "keep", "sign", "log", "copy", "buzz", "clock", "cut", "drop", "lock")
    ):
        return particle in words("particles")
    if thing in ("me", "you", "us", "it", "them"):
        return particle in ("up", "down", "out", "back", "away")
    return particle in ("away", "back") and following in ("from", "to")


def _within(amount: str, positive: bool, parts: Predicate) -> tuple[str, str, bool]:
    """The preposition, the amount and the sign for a time limit that is met, or is not."""
    relation, _, limit = amount.partition(" than " if amount.startswith("more") else " most ")
    if relation not in ("at", "more") or " and " in limit or parts.rest[:1] == ("not",):
        return "within" if amount == "…" else "in", amount, positive
    return "within", limit, positive == (relation == "at")


def _ambient(parts: Predicate) -> str:
    """In "if it is wet" the "it" might be a thing."""
    is_weather = parts.verb == "be" and " ".join(parts.rest) in words("said of the weather and of things")
    return "the weather" if is_weather else "it"

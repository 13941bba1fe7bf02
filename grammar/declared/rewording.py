"""A sentence about declared names, reworded so that the reader of policies can take it.

A declared name may be any text, such as "no checking" or ">50K". So each mention gives way to a made-up word that can
be only one thing: a noun for a subject, an adjective for a value, and a plain verb for a class. What tables leave
unsaid is filled in: "red and age over 30" becomes "the colour is red and the age is over 30". Logic is left as it is.
"""

from collections.abc import Callable
from typing import TypeVar

from ...kb.errors import NotUnderstood
from ...kb.logic.ranges import Range
from ...kb.revision.naming import unknown
from ..declared_amounts import unit_in, unknown_unit
from ..lexicon.amounts import unit_named
from ..lexicon.entries import entry
from ..parse.roles import is_closed
from . import shorthand as words
from .amount_spans import amount_end, amount_here, without_unit
from .class_phrases import class_list, class_statement
from .scanning import LineCursor
from .stand_ins import Reworded, StandIn
from .subjects import Built, Subject, Target

Found = TypeVar("Found")

_OPENERS = words.LINKS | words.CONNECTIVES | {"", "(", ":", "then", "that", "as"}


def reworded(sentence: LineCursor, target: Target[Built], *, concluding: bool) -> Reworded[Built]:
    """The rest of the sentence, which opens with a conclusion, or else with a condition."""
    return _Rewording(sentence, target, concluding)


class _Rewording(Reworded[Built]):
    def __init__(self, sentence: LineCursor, target: Target[Built], concluding: bool) -> None:
        super().__init__(sentence, target)
        self._concluding, self._conditional = concluding, not concluding
        self._about: StandIn[Built] | None = None
        """The subject that a value would now be said of."""
        self._has_subject = False
        """The clause at hand is about the case, as in "the applicant is …"."""
        self._said = [""]
        """The words so far, as reworded. "#" is an amount."""
        self._first = sentence.at
        steps = (self._own_clause, self._name, self._pronoun, self._amount, self._shorthand, self._plain)
        while not sentence.done:
            start = sentence.at
            for step in steps:
                if step(start):
                    break
                sentence.at = start
        self._finish()

    def _put(self, start: int, text: str) -> bool:
        self._replace(start, text)
        self._note(text.split())
        return True

    def _note(self, keys: list[str]) -> None:
        for key in keys:
            if key in words.CONNECTIVES or key in words.TURNS:
                self._concluding, self._conditional = key in words.TURNS, key in words.CONNECTIVES
            if key in words.CONNECTIVES or key in words.TURNS or key in words.RELATIVES or key == "(":
                self._about, self._has_subject = None, key in words.RELATIVES
                self._concluding &= key not in words.RELATIVES or len(self._said) == 1
            elif key in words.BE or key in ("has", "have"):
                self._has_subject = True
            elif key in words.CASES or entry(key).singular in words.CASES:
                self._about = None
            self._said.append(key)

    def _ahead(self, read: Callable[[], Found]) -> tuple[Found | None, int]:
        """What could be read here, and where it would end."""
        start = self.sentence.at
        found, end = read(), self.sentence.at
        self.sentence.at = start
        return (found, end) if found else (None, start)

    def _key(self, at: int) -> str:
        return "".join(self.sentence.keys[at : at + 1])

    @property
    def _last(self) -> str:
        """The last word that is no adverb."""
        return next(key for key in reversed(self._said) if key not in words.ADVERBS)

    def _lead(self) -> str:
        """A "not" that opens a clause goes inside it: "not red" is "the colour is not red"."""
        if self._said[-1] != "not" or self._edits[-1].text != "not":
            return "is"
        self._change_last("")
        return "is not"

    # The steps. Each passes over some words and says so, or declines.

    def _own_clause(self, start: int) -> bool:
        if (made := self._target.own_clause(self.sentence)) is None:
            return False
        self._put(start, f"the case {self._lead()} {self._new(StandIn(start, self.sentence.at, made=made))}")
        self._about, self._has_subject = None, False
        return True

    def _name(self, start: int) -> bool:
        """The longest name wins. Among equals a value of the subject at hand does, unless a clause starts here."""
        about = self._about and self._about.subject
        is_expected = about and (self._last in words.BE | words.LINKS | {"of"})
        own = self._ahead(lambda: self._value_of(about))[1] if about and is_expected else start
        subject, end = self._ahead(self._subject)
        if own > start and not (self._last in words.LINKS and self._starts_clause()) and own >= end:
            return self._values(start, about)
        owner, other = (None, start) if self._starts_clause() else self._owner()
        if subject and end >= other:
            return self._said_of(start, subject)
        if self._conclusion(start, other):
            return True
        return other > start and self._values(start, owner)

    def _subject(self) -> Subject | None:
        """With its determiner. A name that is also a word of the grammar counts only where it can be nothing else."""
        sentence, start, amount = self.sentence, self.sentence.at, amount_end(self.sentence)
        for at in (start + 1, start) if sentence.peek() in words.DETERMINERS else (start,):
            sentence.at = at
            if (name := sentence.name(self._names.names) or self._singular()) and sentence.at >= amount:
                is_small = sentence.at == at + 1 and (is_closed(self._key(at)) or not self._key(at)[:1].isalpha())
                is_sure = sentence.tokens[at].quoted or self._key(at - 1) == "the"
                if not is_small or is_sure or (self._last in _OPENERS and self._ahead(self._verb)[0]):
                    return self._names.subjects[name]
        return None

    def _singular(self) -> str | None:
        """ "1 child" where the name is children, and "3 doors" where it is door."""
        key = self.sentence.peek()
        if entry(key).singular in words.CASES or not entry(key).is_noun or is_closed(key):
            return None
        found = [name for name in self._names.subjects if entry(name.casefold()).singular == entry(key).singular]
        is_value = any(key in each.values for each in self._names.subjects.values())
        self.sentence.at += len(found) == 1 and not is_value
        return found[0] if len(found) == 1 and not is_value else None

    def _verb(self) -> str | None:
        return self.sentence.take(words.VERBS)

    def _starts_clause(self) -> bool:
        return bool(self._ahead(lambda: self._subject() and (self._verb() or amount_end(self.sentence)))[0])

    def _said_of(self, start: int, subject: Subject) -> bool:
        sentence, opens, last = self.sentence, self._last in _OPENERS, self._last
        self._subject()
        end, stand_in = sentence.at, StandIn(start, sentence.at, subject)
        sentence.skip("of") if last == "with" else None
        is_bare = bool(self._ahead(lambda: self._value_of(subject) or amount_end(self.sentence))[0])
        if is_bare and self._key(sentence.at) != "not" and self._ahead(self._verb)[0]:  # "= 3", or a value "has car".
            is_bare = not self._ahead(lambda: self._verb() and self._value_of(subject))[0]
        verb = None if is_bare else self._verb()
        if verb and not self._ahead(lambda: self._value_of(subject))[0]:
            verb = verb if self._key(end) in ("not", ":", "==", "isnt") else None
            sentence.at = end + bool(verb)
        if subject.yes and not (verb or is_bare or self._key(end) in words.BE):
            sentence.at = end
            article = "a " * (self._key(start) in ("a", "an") and not opens)
            return self._say_value(start, StandIn(start, end, subject, (subject.yes,)), article)
        if sentence.done and not last and not verb:
            error = NotUnderstood("That sentence stops too early.", f"Say something of the {subject.name}.")
            raise sentence.placed(error)
        if self._about and not self._about.stated and last in words.LINKS:  # "The debt and the income are over 5."
            stand_in.stated = self._about.stated
        noun, determiner = f"{self._new(stand_in)} {subject.kind}", self._key(start)
        is_denied = opens and self._lead() != "is"
        if last == "with" and is_bare:
            self._change_last("whose")
            opens, determiner = True, ""
        elif last in ("has", "have", "with", "without") or (self._said[-1] == "#" and determiner not in ("the", "its")):
            determiner = "an" if self._said[-1] != "#" and self._said[-1] != "no" else ""
        else:
            determiner = "" if self._said[-1] in ("whose", "'s", "'", "no") else "the"
        verb = verb and verb.replace("must not be", "is not")
        verb = verb or ("is" if is_bare and (opens or last == "whose") else "")
        opening = "it is not true that " * is_denied
        self._put(start, f"{opening}{determiner} {noun} {verb}")
        self._about, self._has_subject = stand_in, False
        return True

    def _value_of(self, subject: Subject) -> str | None:
        """A value gives way to a longer amount, as "3" does in "3 or more"."""
        sentence, start = self.sentence, self.sentence.at
        amount = amount_end(self.sentence) if subject.values.are_numbers or subject.kind != "status" else 0
        name = sentence.name(subject.values) or (sentence.skip("a", "an", "the") and sentence.name(subject.values))
        is_list = amount and self._ahead(lambda: sentence.skip("or") and sentence.name(subject.values))[0]
        is_logic = self._key(start) == "not" and sentence.at == start + 1 and sentence.peek() not in words.STOPS
        if not name or is_logic or (amount > sentence.at and not is_list):
            sentence.at = start
            return None
        return name

    def _owner(self) -> tuple[Subject | None, int]:
        """The one subject that has the value which comes next without it, and where that value ends."""
        sentence, start, names = self.sentence, self.sentence.at, self._names
        ends = {each: self._ahead(lambda each=each: sentence.name(each.values))[1] for each in names.categories}
        end = max([*ends.values(), self._ahead(lambda: sentence.name(names.free))[1]])
        if end == start:
            return None, start
        key, owners = self._key(start), [each for each in ends if ends[each] == end]
        stands_alone = self._key(end) in words.STOPS and self._last in _OPENERS | words.BE
        is_about_number = self._about and self._about.subject and self._about.subject.kind != "status"
        if sentence.tokens[start].quoted is None:
            amount, is_small = amount_end(self.sentence), end == start + 1 and (is_closed(key) or key in words.BE)
            if amount > end or ((amount == end or is_small) and not stands_alone):
                return None, start
            if amount == end and (self._last in words.BE or (is_about_number and not key.isalpha())):
                return None, start
        sentence.at = end
        named = self._ahead(lambda: sentence.name(names.names))[0]
        sentence.at = start
        owners = [each for each in owners if each.name == named] or owners
        if len(owners) > 1 and not (self._concluding and key in names.classes):
            typed, subjects = sentence.words(start, end), " or the ".join(each.name for each in owners[:4])
            remedy = f'Say which, as in "the {owners[0].name} is {typed}".'
            raise sentence.placed(NotUnderstood(f'"{typed}" could be the {subjects}.', remedy))
        return (owners[0] if owners else None), end

    def _values(self, start: int, subject: Subject | None) -> bool:
        """One stand-in serves a whole list: "red, green or blue"."""
        sentence = self.sentence

        def value() -> str | None:
            return self._value_of(subject) if subject else sentence.name(self._names.free)

        def further() -> str | None:
            comma, either = sentence.skip(","), sentence.skip("or", "nor")
            return value() if (comma or either) and not self._starts_clause() else None

        values = [value() or ""]
        while subject and self._ahead(further)[0]:
            values.append(further() or "")
        if subject and subject.kind == "status":
            second, end = self._ahead(lambda: sentence.skip("and") and not self._starts_clause() and value())
            if second and self._said[-1] in ("not", "neither"):
                values, sentence.at = [*values, second], end
            elif second:
                error = NotUnderstood(f"The {subject.name} has one value at a time.", f'Write "or {second}".')
                raise sentence.placed(error, sentence.at, end)
            if not self._starts_clause() and (named := self._ahead(self._subject))[0] is subject:  # "A good history"
                sentence.at = named[1]
        if self._said[-1] == "neither":
            self._change_last("not")
            self._said[-1] = "not"
        return self._say_value(start, StandIn(start, sentence.at, subject, tuple(values)))

    def _say_value(self, start: int, stand_in: StandIn[Built], article: str = "") -> bool:
        """A value that makes a clause by itself gets a subject."""
        about = self._about and self._about.subject
        goes_on = about and about is stand_in.subject and self._last in words.LINKS
        if goes_on and about and about.kind == "status":  # "The colour is not red and not blue"
            is_named = self._about and self._about.end > self._about.start
            goes_on = is_named and self._said[-1] == "not" and "," not in self._said[-3:]
        is_alone = (
            self._conditional and self._last in _OPENERS and not (goes_on or (self._has_subject and not self._about))
        )
        is_noun_next = entry(self._key(self.sentence.at)).singular in words.CASES
        if not is_alone or is_noun_next:
            if self.sentence.earlier and self._conditional and not self._about:  # There "not" covered one feature.
                self._about = StandIn(start, start, stand_in.subject)
            return self._put(start, article + self._new(stand_in))
        self._put(start, f"the case {self._lead()} {self._new(stand_in)}")
        self._about, self._has_subject = StandIn(start, start, stand_in.subject), False
        return True

    def _conclusion(self, start: int, value_end: int) -> bool:
        """`value_end` is where a value of some subject that starts here would end."""
        sentence, classes = self.sentence, self._names.classes
        while sentence.skip("not", "("):
            pass
        is_feature, sentence.at = self._starts_clause(), start  # One may be called "label" or "result".
        if is_feature or not classes.names:
            return False
        # Without a comma, the conclusion could be taken for more of the condition.
        comma = ", " * (self._conditional and self._last.startswith(("#", self._prefix)))
        if stated := class_statement(sentence, classes):
            self._about, self._conditional, self.names_the_class = None, False, True
            return self._put(start, f"{comma}the case {stated[1]} {self._verb_for(stated[0], passive=True)}")
        sentence.at = start
        if sentence.skip(*words.DETERMINERS) and sentence.take(words.CLASS_WORDS):
            return self._put(start, "the case")
        sentence.at = start
        is_sure = bool(sentence.take(words.CLASSIFY)) or (not self._about and self._last in ("be", "been"))
        is_sure = is_sure or (self._concluding and not self._about)
        first = sentence.at
        is_odd = is_closed(self._key(first)) or not self._key(first)[:1].isalpha()
        if not (named := class_list(sentence, classes)) or (not is_sure and (value_end >= sentence.at or is_odd)):
            return False
        if is_odd and self._key(sentence.at) not in words.STOPS:
            return False
        passive = self._last in words.BE
        if self._said[-1] in ("not", "never") and (comma or self._last in _OPENERS):
            self._change_last(comma + self._said[-1].replace("not", "do not"))
            comma = ""
        is_pronoun = not passive and sentence.peek() in ("it", "them", "this", "him", "her")
        is_pronoun = is_pronoun and self._key(sentence.at + 1) in words.STOPS
        sentence.at += is_pronoun
        self._put(start, comma + self._verb_for(named, passive) + " the case" * is_pronoun)
        self._about, self._conditional = None, False
        return True

    def _pronoun(self, start: int) -> bool:
        """Before a value or a class, "it" is the case, whatever noun stands nearer."""
        sentence = self.sentence
        if not sentence.take(words.SPEAKING):
            return False
        end = sentence.at
        is_verbless = sentence.take(words.PREDICTS) or sentence.peek() not in words.BE | words.MODALS
        verb_end = sentence.at
        while sentence.peek() in words.BE | words.MODALS | words.ADVERBS and self._owner()[1] <= sentence.at + 1:
            sentence.at += 1
        about, self._about, self._said = self._about, None, [*self._said, "is"]
        subject = self._ahead(self._subject)[0]
        fits = self._ahead(lambda: class_list(sentence, self._names.classes))[0] or self._owner()[1] > sentence.at
        is_own = about and about.subject and self._ahead(lambda: self._value_of(about.subject))[0]  # pyright: ignore[reportArgumentType]
        self._said.pop()
        if not (fits or (subject and subject.yes)) or (is_own and about and about.subject.kind != "status"):  # pyright: ignore[reportOptionalMemberAccess]
            self._about = about
            return False
        is_short = self._key(end) in ("am", "'s", "are")
        sentence.at = verb_end + is_short
        return self._put(start, "the case" + " is" * bool(is_verbless or is_short))

    def _amount(self, start: int) -> bool:
        sentence, about = self.sentence, self._about
        if sentence.earlier and (bare := without_unit(sentence)):
            self._put(start, bare[1])
            return self._state(bare[0])
        sentence.at = start
        allowed, end = amount_here(sentence)
        if end <= start:
            return False
        if allowed is not None:
            if self._said[-1] in ("exceeds", "exceed") and allowed.point is not None:
                allowed = Range.of("<=" if self._said[-2] == "not" else ">", allowed.point, allowed.unit)
            if sentence.text.startswith(("!=", "≠"), sentence.tokens[start].start):
                allowed = allowed.complement()
            units = {unit_named(key.lstrip("0123456789.")) for key in sentence.keys[start:end]} - {None, ""}
            if about and about.subject and sentence.keys[start] in ("between", "from") and not sentence.earlier:  # noqa: SIM102
                if len(units) > 1 and not unit_in(about.subject.name):
                    raise sentence.placed(unknown_unit(about.subject.name, allowed.unit), start, end)
        sentence.at = end
        return self._state(allowed)

    def _state(self, allowed: Range | None) -> bool:
        """None is a comparison, which awaits its other side."""
        self._said.append("than" if allowed is None else "#")
        for ranges in (self.stated, self._about.stated if self._about else []) if allowed is not None else ():
            ranges.append(allowed)  # pyright: ignore[reportArgumentType]
        return True

    def _shorthand(self, start: int) -> bool:
        sentence = self.sentence
        if sentence.earlier and (link := self._earlier_link()) is not None:
            return self._put(start, link)
        sentence.at = start
        if self._conditional and self._last in words.LINKS and sentence.keys[start : start + 2] == ["not", "("]:
            sentence.at += 1
            self._replace(start, "it is not true that")  # Or it could be more of the clause before.
            return True
        return (text := sentence.take(words.SHORTHAND)) is not None and self._put(start, text)

    def _earlier_link(self) -> str | None:
        """In format 1 "and" binds tighter than "or", which a comma before each "or", and no other, now says."""
        sentence = self.sentence
        if sentence.skip("either", "both"):
            return ""
        sentence.skip(",")
        if sentence.skip("and", "but"):
            return "and"
        is_mixed = not {"and", "but", "&"}.isdisjoint(sentence.keys[self._first :])
        if not (sentence.skip("or") and is_mixed):
            return None
        return "or" if self._about and amount_end(self.sentence) and self._said[-3:-1] == ["is", "not"] else ", or"

    def _plain(self, start: int) -> bool:
        """A capital marks no name here, since the names are known."""
        sentence = self.sentence
        token, key = sentence.tokens[start], sentence.peek()
        sentence.at += 1
        if token.quoted is not None and self._about and self._about.subject and self._last in words.BE | words.LINKS:
            subject = self._about.subject
            raise sentence.placed(unknown(token.quoted, f"a value of the {subject.name}", subject.values.names), start)
        if self._said[-1] == "the" and not is_closed(key) and entry(key).singular not in words.CASES:
            self.strangers += [start] * (self._conditional and self._said[-2] in _OPENERS)
        is_shared = any(
            each.start == token.start for each in sentence.tokens[max(0, start - 1) : start + 2] if each is not token
        )
        if key.replace(" ", "").isalpha() and (is_shared or sentence.text[token.start : token.end].isalpha()):
            return self._put(start, key)
        self._note([key])
        return True

"""A sentence about declared names, reworded so that the reader of policies can take it.

A declared name may be any text, such as "no checking" or ">50K". So each mention gives way to a made-up word that can
be only one thing: a noun for a subject, an adjective for a value, and a plain verb for a class. What tables leave
unsaid is filled in: "red and age over 30" becomes "the colour is red and the age is over 30". Logic is left as it is.
"""

from ...kb.errors import NotUnderstood
from ...kb.logic.ranges import Range
from ...kb.revision.naming import unknown
from ..declared_amounts import unit_in, unknown_unit
from ..lexicon.amounts import unit_named
from ..lexicon.entries import entry
from ..parse.role_table import is_closed
from . import shorthand as words
from .amount_spans import amount_end, amount_here, without_unit
from .class_phrases import class_list, class_statement
from .name_finding import NameFinder
from .scanning import LineCursor
from .stand_ins import Reworded, StandIn
from .subjects import Built, Subject, Target


def reworded(sentence: LineCursor, target: Target[Built], *, concluding: bool, moved: str = "") -> Reworded[Built]:
    """The rest of the sentence, which opens with a conclusion, or else with a condition.

    `moved` is the verb that a question has put in front of it, such as "is" or "does not".
    """
    return _Rewording(sentence, target, concluding, moved)


class _Rewording(NameFinder[Built]):
    def __init__(self, sentence: LineCursor, target: Target[Built], concluding: bool, moved: str) -> None:
        super().__init__(sentence, target, concluding)
        self._conditional, self._moved = not concluding, moved
        self._first = sentence.at
        steps = (self._own_clause, self._name, self._pronoun, self._amount, self._shorthand, self._plain)
        while not sentence.done:
            start = sentence.at
            for step in steps:
                if step(start):
                    break
                sentence.at = start
        if self._moved.endswith(" not"):
            raise NotUnderstood('I cannot tell what the "not" covers.', "Put it after the name that it is about.")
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

    def _said_of(self, start: int, subject: Subject) -> bool:
        sentence, last = self.sentence, self._last
        self._subject()
        end, opens = sentence.at, last in words.OPENERS
        if last == "with":
            sentence.skip("of")
        verb, is_bare = self._verb_after(subject)
        if subject.yes and not (verb or is_bare or self._key(end) in words.BE):
            sentence.at = end
            article = "a " if self._key(start) in ("a", "an") and not opens else ""
            return self._say_value(start, StandIn(start, end, subject, (subject.yes,)), article)
        if sentence.done and not last and not verb:
            error = NotUnderstood("That sentence stops too early.", f"Say something of the {subject.name}.")
            raise sentence.placed(error)
        stand_in = StandIn[Built](start, end, subject)
        if self._about and not self._about.stated and last in words.LINKS:  # "The debt and the income are over 5."
            stand_in.stated = self._about.stated
        opening = "it is not true that " if opens and self._lead() != "is" else ""
        if last == "with" and is_bare:  # "With an income below 20k"
            self._change_last("whose")
            self._said[-1] = last = "whose"
        if self._moved and opens and sentence.peek() not in words.LINKS:
            verb, self._moved = _with_moved(self._moved, verb, is_bare), ""
        verb = verb or ("is" if is_bare and (opens or last == "whose") else "")
        is_counted = self._said[-1] == "#" and self._key(start) not in ("the", "its")
        if is_counted or self._said[-1] in ("whose", "'s", "'", "no"):
            determiner = ""
        else:
            determiner = "an" if last in ("has", "have", "with", "without") else "the"
        self._put(start, f"{opening}{determiner} {self._new(stand_in)} {subject.kind} {verb}")
        self._about, self._has_subject = stand_in, False
        return True

    def _verb_after(self, subject: Subject) -> tuple[str, bool]:
        """Pass over a verb that a policy might not read, and give the one that it does. Or say that there is none."""
        sentence, start = self.sentence, self.sentence.at

        def is_value() -> bool:
            return bool(self._ahead(lambda: self._value_of(subject))[0])

        def is_said() -> bool:
            return is_value() or amount_end(sentence) > 0 or sentence.peek() in words.COMPARING

        if (verb := self._verb()) and (is_value() or self._key(start) in (":", "==", "isnt")):
            return verb.replace("must not be", "is not"), False
        sentence.at = start
        if is_value():
            return "", True
        if (verb := sentence.take(words.LINKING)) and is_said():
            return verb, False
        sentence.at = start
        if sentence.skip("not") and is_said():
            return "is not", False
        sentence.at = start
        return "", is_said()

    def _values(self, start: int, subject: Subject | None) -> bool:
        """One stand-in serves a whole list: "red, green or blue"."""
        sentence = self.sentence

        def value() -> str | None:
            return self._value_of(subject) if subject else sentence.name(self._names.free)

        def further() -> str | None:
            comma, either = sentence.skip(","), sentence.skip("or", "nor")
            return value() if (comma or either) and not self._starts_clause() else None

        values = [value() or ""]
        if sentence.earlier and self._conditional and subject and subject.kind == "status":
            is_denied = self._said[-1] == "neither" or (self._said[-1] == "not" and self._said[-2] in words.BE)
            values = self._earlier_values(subject, values[0], is_denied)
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

    def _earlier_values(self, subject: Subject, first: str, is_denied: bool) -> list[str]:
        """In format 1 a run of one category's values is one condition, whatever its links.

        A "not" after the verb reaches to the first "and". The result is the values that this "not" must still deny.
        """
        sentence, every = self.sentence, set(subject.values.names)
        before, last, is_positive = set[str](), {first}, not is_denied
        while True:
            end, comma, both = sentence.at, sentence.skip(","), sentence.skip("and", "but")
            is_linked = both or sentence.skip("or", "nor") or comma
            negated = sentence.skip("not")
            value = is_linked and not self._starts_clause() and self._value_of(subject)
            if not value or (negated and not both and not is_positive):
                sentence.at = end
                break
            if both and not is_positive:
                before, last, is_positive = set[str](), every - before - last - {value}, True
            elif both and negated:
                last -= {value}
            else:
                before, last = before | last, every - {value} if negated else {value}
        chosen = every - before - last if is_denied and is_positive else before | last
        return [name for name in subject.values.names if name in chosen]

    def _say_value(self, start: int, stand_in: StandIn[Built], article: str = "") -> bool:
        """A value that makes a clause by itself gets a subject."""
        about = self._about and self._about.subject
        goes_on = about and about is stand_in.subject and self._last in words.LINKS
        if goes_on and about and about.kind == "status":  # "The colour is not red and not blue"
            is_named = self._about and self._about.end > self._about.start
            goes_on = is_named and self._said[-1] == "not" and "," not in self._said[-3:]
        is_alone = (
            self._conditional
            and self._last in words.OPENERS
            and not (goes_on or (self._has_subject and not self._about))
        )
        is_noun_next = entry(self._key(self.sentence.at)).singular in words.CASES
        if not is_alone or is_noun_next:
            if self.sentence.earlier and self._conditional and not self._about:  # There "not" covered one feature.
                self._about = StandIn(start, start, stand_in.subject)
            if self._moved and self._last not in words.BE | words.OPENERS:  # "Is the applicant rejected?"
                article, self._moved = f"{_with_moved(self._moved, '', True)} {article}", ""
            return self._put(start, article + self._new(stand_in))
        verb, self._moved = _with_moved(self._moved, self._lead(), True), ""
        self._put(start, f"the case {verb} {self._new(stand_in)}")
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
        comma = ", " if self._conditional and self._last.startswith(("#", self._prefix)) else ""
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
        if self._said[-1] in ("not", "never") and (comma or self._last in words.OPENERS):
            self._change_last(comma + self._said[-1].replace("not", "do not"))
            comma = ""
        is_pronoun = not passive and sentence.peek() in ("it", "them", "this", "him", "her")
        is_pronoun = is_pronoun and self._key(sentence.at + 1) in words.STOPS
        sentence.at += is_pronoun
        self._put(start, comma + self._verb_for(named, passive) + (" the case" if is_pronoun else ""))
        self._about, self._conditional = None, False
        return True

    def _pronoun(self, start: int) -> bool:
        """Before a value or a class, "it" is the case, whatever noun stands nearer."""
        sentence = self.sentence
        if not sentence.take(words.SPEAKING):
            return False
        is_short = sentence.peek() in ("am", "'s", "are")
        is_verbless = sentence.take(words.PREDICTS) or sentence.peek() not in words.BE | words.MODALS
        verb_end = sentence.at
        while sentence.peek() in words.BE | words.MODALS | words.ADVERBS and self._owner()[1] <= sentence.at + 1:
            sentence.at += 1
        if not self._is_said_of_case():
            return False
        sentence.at = verb_end + is_short
        verb, self._moved = _with_moved(self._moved, "", True), ""
        return self._put(start, "the case" + (f" {verb}" if is_verbless or is_short else ""))

    def _is_said_of_case(self) -> bool:
        """Whether a class or a value comes next, as it would after "the case is"."""
        sentence, about = self.sentence, self._about
        self._about, self._said = None, [*self._said, "is"]
        subject, is_value = self._ahead(self._subject)[0], self._owner()[1] > sentence.at
        self._about, self._said = about, self._said[:-1]
        number = about and about.subject and about.subject.kind != "status" and about.subject
        if number and not self._names.free.names and self._ahead(lambda: self._value_of(number))[0]:
            return False  # "The income is over 5 or it is missing."
        return bool(is_value or (subject and subject.yes) or class_list(sentence, self._names.classes))

    def _amount(self, start: int) -> bool:
        sentence, about = self.sentence, self._about
        if sentence.earlier and (bare := without_unit(sentence)):
            self._put(start, bare[1])
            return self._state(bare[0])
        sentence.at = start
        allowed, end = amount_here(sentence)
        if end <= start:
            return False
        if self._moved and self._last in words.CASES:  # "Is the applicant under 25?"
            self._put(start, _with_moved(self._moved, "", True))
            self._moved = ""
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
        is_listed = sentence.skip(",") and self._conditional and self._ahead(self._starts_condition)[0]
        if (is_listed and "or" not in sentence.keys[sentence.at :]) or sentence.skip("and", "but"):
            return "and"
        is_mixed = not {"and", "but", "&"}.isdisjoint(sentence.keys[self._first :])
        if not (sentence.skip("or") and is_mixed):
            return None
        return "or" if self._about and amount_end(self.sentence) and self._said[-3:-1] == ["is", "not"] else ", or"

    def _starts_condition(self) -> bool:
        sentence = self.sentence
        if sentence.take(words.SPEAKING):
            self._verb()
        is_class = self._ahead(lambda: class_list(sentence, self._names.classes))[0]
        return self._starts_clause() or (not is_class and self._owner()[1] > sentence.at)

    def _plain(self, start: int) -> bool:
        """A capital marks no name here, since the names are known."""
        sentence = self.sentence
        token, key = sentence.tokens[start], sentence.peek()
        sentence.at += 1
        follows_condition = self._conditional and self._said[-1].startswith(("#", self._prefix))
        if follows_condition and key in ("this", "the") and self._key(start + 2) in ("should", "must"):
            return self._put(start, f", {key}")  # "If red this car should be sold"
        if token.quoted is not None and self._about and self._about.subject and self._last in words.BE | words.LINKS:
            subject = self._about.subject
            raise sentence.placed(unknown(token.quoted, f"a value of the {subject.name}", subject.values.names), start)
        opens_condition = self._conditional and self._said[-1] == "the" and self._said[-2] in words.OPENERS
        if opens_condition and not is_closed(key) and entry(key).singular not in words.CASES:
            self.strangers.append(start)
        is_shared = any(
            each.start == token.start for each in sentence.tokens[max(0, start - 1) : start + 2] if each is not token
        )
        if key.replace(" ", "").isalpha() and (is_shared or sentence.text[token.start : token.end].isalpha()):
            return self._put(start, key)
        self._note([key])
        return True


def _with_moved(moved: str, verb: str, is_bare: bool) -> str:
    """The verb of a question's first clause, when the one that stood in front is back in its place."""
    if not verb and not is_bare:
        return moved
    return "is not" if moved.endswith(" not") != (verb == "is not") else "is"

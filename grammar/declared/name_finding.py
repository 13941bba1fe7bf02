"""Which declared name stands at the cursor, given the words before it."""

from collections.abc import Callable
from typing import TypeVar

from ...kb.errors import NotUnderstood
from ..lexicon.entries import entry
from ..parse.role_table import is_closed
from . import shorthand as words
from .amount_spans import amount_end
from .scanning import LineCursor
from .stand_ins import Reworded, StandIn
from .subjects import Built, Subject, Target

Found = TypeVar("Found")


class NameFinder(Reworded[Built]):
    def __init__(self, sentence: LineCursor, target: Target[Built], concluding: bool) -> None:
        super().__init__(sentence, target)
        self._concluding = concluding
        self._about: StandIn[Built] | None = None
        """The subject that a value would now be said of."""
        self._has_subject = False
        """The clause at hand is about the case, as in "the applicant is …"."""
        self._said = [""]
        """The words so far, as reworded. "#" is an amount."""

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

    def _subject(self) -> Subject | None:
        """With its determiner. A name that is also a word of the grammar counts only where it can be nothing else."""
        sentence, start, amount = self.sentence, self.sentence.at, amount_end(self.sentence)
        for at in (start + 1, start) if sentence.peek() in words.DETERMINERS else (start,):
            sentence.at = at
            if (name := sentence.name(self._names.names) or self._singular()) and sentence.at >= amount:
                is_small = sentence.at == at + 1 and (is_closed(self._key(at)) or not self._key(at)[:1].isalpha())
                is_sure = sentence.tokens[at].quoted or self._key(at - 1) == "the"
                if not is_small or is_sure or (self._last in words.OPENERS and self._ahead(self._verb)[0]):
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
        stands_alone = self._key(end) in words.STOPS and self._last in words.OPENERS | words.BE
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

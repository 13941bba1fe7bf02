"""Noun phrases as terms: "the email" is a constant, "every email" and "emails" are variables."""

import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from ...kb.logic.rules import Literal, Term, Variable
from ..lexicon.amounts import Amount
from ..lexicon.entries import article, entry, is_person, words
from ..lexicon.tokens import Word
from ..parse.roles import POSSESSIVES
from ..parse.syntax import Joined, Noun, Restriction
from .atoms import ANYTHING, IS, ME, SHOULD, SOMEONE, US, YOU, kind, owned
from .branches import TRUE, Formula, Implausible, Unclear, all_of, any_of, just
from .pieces import Measured
from .scope import Mention, Scope, Use

_PEOPLE = {"i": ME, "me": ME, "myself": ME, "you": YOU, "yourself": YOU, "we": US, "us": US}
_ANAPHORS = ("it", "he", "him", "she", "her", "they", "them", "this", "that", "these", "those")
_UNIVERSAL = ("every", "each", "all", "any", "no", "only", "all my", "all our")
_INDEFINITE = ("a", "an", "some", "another")
_LETTER = re.compile(r"\b[B-HJ-Z]\b")
_ASKING = ("who", "whom", "what", "which")


class Setting(NamedTuple):
    """Where a noun phrase stands."""

    use: Use
    position: str
    positive: bool = True
    """The clause is asserted, not denied."""
    mode: str = ""
    existential: bool = False
    """The verb only says that there is such a thing, as "have" does."""
    subject: Term | None = None
    of_container: bool = False
    main: bool = False


def is_name(noun: Noun) -> bool:
    bare = not (noun.determiner or noun.owner or noun.number or noun.of)
    if noun.restrictions and noun.role == "NOUN" and not noun.words[0].start and entry(noun.words[-1].key).known:
        return False  # "Furniture that is old"
    return bare and (
        key_of(noun) == noun.label.key
        if noun.label
        else noun.role == "NAME" or (noun.role == "NOUN" and all(word.capitalised for word in noun.words))
    )


def quantifier(noun: Noun) -> str:
    """How the phrase picks its things: every, some, no, plural (a bare one), ask, or "" for a definite thing."""
    if noun.owner:
        return ""
    first = noun.words[0].key
    if noun.role == "PRONOUN":
        starts = {"every": "every", "any": "any", "some": "some", "no": "no", "all": "every"}
        general = next((found for start, found in starts.items() if first.startswith(start)), "")
        return general or ("ask" if first in _ASKING else "every" if noun.restrictions and first == "those" else "")
    determiner = noun.determiner.key if noun.determiner else ""
    if determiner in _UNIVERSAL:
        return determiner if determiner in ("no", "any") else "every"
    if determiner in _INDEFINITE or determiner in _ASKING:
        return "some" if determiner in _INDEFINITE else "ask"
    if determiner or noun.number or noun.label:
        return ""
    if noun.role == "NOUNS" or noun.words[-1].key in words("same in the plural"):
        return "plural"
    return "every" if noun.restrictions and noun.role == "NOUN" and not is_name(noun) else ""


def _is_part_of_name(noun: Noun) -> bool:
    """Whether "of …" only completes the noun, as in "proof of address"."""
    inner = noun.of
    return inner is not None and not (
        inner.determiner or inner.owner or is_name(inner) or inner.role == "PRONOUN" or inner.label
    )


def key_of(noun: Noun, singular: bool = False) -> str:
    keys = [word.key for word in noun.words]
    if singular and noun.role == "NOUNS":
        keys[-1] = entry(keys[-1]).singular
    if noun.label:
        keys.append(noun.label.key)
    if len(keys) == 2 and keys[0] == "number" and (noun.label or noun.role == "NAME"):
        del keys[0]  # "Number S" is S.
    if noun.of and _is_part_of_name(noun):
        keys += ["of", key_of(noun.of)]
    return " ".join(keys)


def spelling(noun: Noun, singular: bool = False) -> str:
    """The noun's own words, without a capital that only starts the sentence."""
    shown = [word.key if _is_plain(word, noun) else word.text for word in noun.words]
    if singular and noun.role == "NOUNS":
        plain = entry(noun.words[-1].key).singular
        shown[-1] = shown[-1][: len(plain)] if shown[-1].lower().startswith(plain) else plain
    if noun.label:
        shown.append(noun.label.text)
    if noun.of and _is_part_of_name(noun):
        shown += ["of", spelling(noun.of)]
    return " ".join(shown)


def _is_plain(word: Word, noun: Noun) -> bool:
    if word.kind != "word" or word.start or word.text[1:] != word.text[1:].lower():
        return False
    if noun.label or word.key == "number":
        return True
    if word.key in ("mr", "mrs", "ms", "dr", "miss", "prof", "sir"):
        return False
    return not is_name(noun) or (noun.role == "NOUN" and len(noun.words) == 1 and word.key in words("plural without s"))


class Nouns:
    def __init__(self, scope: Scope, describe: Callable[[Term, Restriction], Formula]) -> None:
        self.scope, self.describe = scope, describe

    def is_general(self, noun: Noun, setting: Setting) -> bool:
        """Whether the phrase brings in a variable."""
        how, subject = quantifier(noun), setting.position == "subject"
        if how in ("", "ask") or setting.use is Use.FACT:
            return how == "ask"
        if setting.use is not Use.CONCLUSION:
            # Reading 12: in a question a bare plural is any member.
            any_member = setting.mode or how == "every" or (how == "plural" and not setting.existential)
            return setting.positive and how != "no" and not (setting.use is Use.QUESTION and any_member)
        if noun.role != "PRONOUN" or noun.restrictions:
            return not (how == "some" and noun.of and not subject) and not (setting.existential and how != "some")
        if not subject or how not in ("some", "no"):
            return how != "some"
        # "Nobody may enter" and "someone can vote if they …" are about everyone; "someone must stay" is not.
        referred_to = self.scope.conditional and re.search(r"(?i)\b(they|their|them)\b", self.scope.text)
        return bool(referred_to or (setting.mode and (how == "no" or setting.mode != SHOULD)))

    def counted(self, noun: Noun) -> Measured | None:
        """ "3 dogs", "at most 2 kg of flour", "a 10% discount"."""
        if noun.number is None or not isinstance(noun.number.value, Amount):
            return None
        if noun.restrictions:
            raise Implausible(noun.number)
        key, of = (
            key_of(noun, singular=True),
            "of" * (" of " in self.scope.text[noun.number.start : noun.words[0].start]),
        )
        self.scope.usage.setdefault(
            f"# {key}", "|".join([noun.determiner.key if noun.determiner else "", of, spelling(noun)])
        )
        return Measured(noun.number.value, noun.number, key)

    def term(self, noun: Noun, setting: Setting) -> tuple[Term, Formula]:
        """The term, and what the phrase itself says of it if it is not a variable."""
        last, one = noun.words[-1], noun.determiner and noun.determiner.key in ("a", "an") and not noun.number
        if one and noun.role == "NOUNS" and last.key.endswith("s") and noun.words[1:]:
            raise Implausible(last)
        if noun.role == "PRONOUN" and not quantifier(noun):
            if noun.restrictions:
                raise Implausible(noun.words[0])
            return self._pronoun(noun.words[0], setting), TRUE
        if letter := self._letter(noun):
            self._mention(noun, letter, setting)
            self.scope.restrictions.setdefault(letter, TRUE)
            return letter, all_of(self.describe(letter, each) for each in noun.restrictions)
        if self.is_general(noun, setting):
            return self.variable(Joined((noun,)), setting), TRUE
        if noun.role == "PRONOUN":
            found = SOMEONE if noun.words[0].key.endswith(("one", "body")) else "something"
        elif (owner := self._owner(noun, setting)) is not None:
            found = owned(owner, key_of(noun))
            self.scope.usage.setdefault(found.functor, spelling(noun))
            if type(owner) is not Variable:
                self.scope.implied[self.kind(noun, found)] = None
            self._mention(noun, found, setting)
        elif noun.determiner and not quantifier(noun) and (earlier := self.scope.recalled(key_of(noun, singular=True))):
            found = earlier.term
            self._mention(noun, found, setting)
        else:
            found = self._constant(noun, setting)
        return found, all_of(self.describe(found, each) for each in noun.restrictions)

    def variable(self, nouns: Joined, setting: Setting) -> Variable:
        """One variable for "veterans and widows": it is a veteran or a widow."""
        first, scope = nouns.items[0], self.scope
        how = quantifier(first)
        if (
            how == "every"
            and setting.use is Use.CONDITION
            and first.determiner
            and not re.match("(?i)any|one", first.determiner.text)
        ):
            remedy = (
                'I cannot know that I have seen them all. Say "any", or name the fact, as in "the windows are closed".'
            )
            raise Unclear(f'A condition cannot use "{first.determiner.text}".', remedy, first.determiner)
        variable = scope.variable(self._pronoun_noun(first) or key_of(first, singular=True))
        self._mention(first, variable, setting)
        scope.restrictions[variable] = any_of(self._range(noun, variable, setting) for noun in nouns.items)
        if how == "ask":
            scope.asked = variable
        concluded = setting.use is Use.CONCLUSION
        # "Book flights" is also about flights as such, and "seats are free" may be all that is known of any seat.
        as_such = setting.position != "subject" if concluded else setting.position == "subject" and how == "plural"
        if as_such and first.role != "PRONOUN" and not nouns.links:
            example = self._constant(first, setting._replace(position=""), imply=False)
            scope.examples[variable] = example, self.kind(first, example)
            asserted = not setting.mode or (setting.positive and setting.mode == SHOULD)
            if how == "some" and asserted and setting.position != "of" and not first.restrictions:
                scope.optional.add(variable)
        return variable

    def kind(self, noun: Noun, term: Term) -> Literal:
        found = kind(key_of(noun, singular=True), term)
        countable = noun.role == "NOUNS" or noun.determiner or noun.owner or noun.number
        shown = spelling(noun, singular=True)
        self.scope.usage.setdefault(found.predicate, f"{article(shown)} {shown}" if countable else shown)
        return found

    def role(self, noun: Noun, term: Term, setting: Setting) -> Literal | None:
        """For "a member of the club": that the term is one of the club's members."""
        if noun.determiner and noun.determiner.key.startswith("all "):
            owner = POSSESSIVES[noun.determiner.key[4:]]
        elif noun.of and not _is_part_of_name(noun):
            owner = self.term(noun.of, setting._replace(position="of"))[0]
        else:
            return None
        role = owned(owner, key_of(noun, singular=True))
        self.scope.usage.setdefault(role.functor, spelling(noun, singular=True))
        return Literal(IS, (term, role))

    def _letter(self, noun: Noun) -> Variable | None:
        """The X of "if X is a parent of Y then X knows Y". In "ring if S calls" the letter is a name."""
        letter, text = noun.words[0].text, self.scope.text
        if not (self.scope.conditional and self.scope.use is Use.CONCLUSION and _LETTER.fullmatch(letter)):
            return None
        repeated = {each for each, count in Counter(_LETTER.findall(text)).items() if count > 1}
        algebra = len(repeated) > 1 or not repeated.isdisjoint("XYZ")
        is_variable = algebra and (letter in repeated or letter in "XYZ") and is_name(noun) and not noun.words[1:]
        return Variable(letter) if is_variable and not noun.label else None

    def _range(self, noun: Noun, variable: Variable, setting: Setting) -> Formula:
        if noun.number:
            raise Implausible(noun.number)
        own = (
            []
            if self._pronoun_noun(noun)
            else [self.role(noun, variable, setting._replace(use=Use.CONDITION)) or self.kind(noun, variable)]
        )
        described = [self.describe(variable, each) for each in noun.restrictions]
        unbounded = not own and not described and setting.use is Use.CONCLUSION
        return all_of([just(*own, *[Literal(ANYTHING, (variable,))] * unbounded), *described])

    @staticmethod
    def _pronoun_noun(noun: Noun) -> str:
        if noun.role != "PRONOUN":
            return ""
        return "something" if noun.words[0].key.endswith(("thing", "what")) else SOMEONE

    def _owner(self, noun: Noun, setting: Setting) -> Term | None:
        owner = noun.owner or (None if _is_part_of_name(noun) else noun.of)
        if owner:
            found, said = self.term(
                owner, setting._replace(position="subject" if setting.position == "subject" else "of", positive=True)
            )
            if said != TRUE:
                raise Implausible(owner.words[0])
            return found
        if noun.determiner and noun.determiner.key in POSSESSIVES:
            person = POSSESSIVES[noun.determiner.key]
            return person if person in (ME, YOU, US) else self.scope.antecedent(noun.determiner).term
        return None

    def _constant(self, noun: Noun, setting: Setting, imply: bool = True) -> str:
        how = quantifier(noun)
        singular = setting.existential and how in ("plural", "no", "any", "some")
        found, shown = key_of(noun, singular), spelling(noun)
        if noun.determiner and how and noun.role != "NOUNS":
            shown = f"{article(shown)} {shown}" if how == "some" else f"any {shown}"
        elif noun.determiner and not how:
            shown = f"the {shown}"
        # A capital that only starts the sentence does not make "dinner" a name.
        common = is_name(noun) and not noun.words[0].start and entry(found).is_noun and found not in words("names")
        self.scope.usage.setdefault(
            found,
            found
            if common and shown.istitle() and not re.match(r"\S+ is(n't| not)? (an? |\d)", self.scope.text)
            else shown,
        )
        if imply and not is_name(noun):
            self.scope.implied[self.kind(noun._replace(label=None), found)] = None
        self._mention(noun, found, setting)
        return found

    def _pronoun(self, word: Word, setting: Setting) -> Term:
        if word.key in ("i", "we", "he", "she", "they") and setting.position not in ("subject", "complement", "than"):
            raise Implausible(word)
        if word.key in _PEOPLE:
            return _PEOPLE[word.key]
        if word.key.endswith(("self", "selves")) and setting.subject is not None:
            return setting.subject
        if word.key not in _ANAPHORS:
            raise Implausible(word)
        found = self.scope.antecedent(word, setting.subject, setting.of_container)
        given = (
            found.main and found.position == "object" and found.person is False and [found] == self.scope.mentions[-1:]
        )
        if given and word.key in ("him", "her") and setting.position == "to":  # "Give him the key."
            raise Unclear(f'I cannot tell who "{word.text}" is.', "Name the person.", word)
        self.scope.mentions.append(found._replace(position=setting.position, main=setting.main))
        return found.term

    def _mention(self, noun: Noun, term: Term, setting: Setting) -> None:
        if not setting.position:
            return
        head = entry(noun.words[-1].key).singular
        if noun.role == "PRONOUN":
            head, person = "", self._pronoun_noun(noun) == SOMEONE
        elif is_name(noun):
            head, person = "", None
        else:
            person = None if head in words("groups") else is_person(head)
        vague = quantifier(noun) == "some" or (
            noun.role == "NOUN" and not (noun.determiner or noun.owner or noun.label) and person is not None
        )
        position = "had" if setting.existential and setting.position == "object" else setting.position
        self.scope.mentions.append(Mention(term, head, person, noun.role == "NOUNS", position, setting.main, vague))

"""Reading rules or a formula from one sentence: as a stored line if it is one, and else as a policy would."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from ...kb.errors import AdviseeError, LimitExceeded, NotUnderstood, Place
from ...kb.revision.base import Base
from ...kb.revision.class_rules import ClassRule, RuleSet
from ...kb.revision.formulas import FeatureTest, Formula
from ...kb.revision.naming import UnknownName
from ...kb.revision.points import LabelledPoints
from ..declared.scanning import LineCursor
from ..write.phrasing import sentence as as_sentence
from .claim_sentences import read_claim_sentence
from .spellings import Lexicon, lexicon_of
from .stored_lines import StoredLines
from .words import Words

if TYPE_CHECKING:
    from .formula_target import FormulaTarget

MAX_SENTENCE = 1_000_000


class RuleReader:
    def __init__(
        self, lexicon: Lexicon, table: LabelledPoints | None, groups: Mapping[int, Formula], earlier: bool = False
    ) -> None:
        """`earlier` lines are of format 1, where nothing is firm."""
        self._lexicon, self._table, self._groups, self._earlier = lexicon, table, groups, earlier
        self._stored = StoredLines(lexicon, table, groups, partial(_rare_clause, lexicon))

    def rules(self, line: str, start: int = 0) -> list[ClassRule]:
        """What the line says from a character on. A firm rule is protected."""
        if found := self._stored.rule(_bounded(line)[start:].strip()):
            return [ClassRule(*found, "feedback")]
        from ..declared.readings import read_rulings

        words = Words(self._lexicon.vocabulary)
        found = read_rulings(self._cursor(line, start), self.target(), lambda each: words.rule(ClassRule(*each[:2])))
        rules = [ClassRule(body, head, "feedback", protected=firm and not self._earlier) for body, head, firm in found]
        if rules[1:] and (clash := RuleSet(rules).conflict) and clash[0] is not clash[1]:
            cause = f"Two parts of this sentence disagree where {words.brief(clash[0].body & clash[1].body)}."
            raise NotUnderstood(cause, 'Put "otherwise" before the later part, or "but" if that one is to win.')
        return rules

    def rule(self, line: str, start: int = 0) -> ClassRule:
        first, *others = rules = self.rules(line, start)
        if others:
            apart = "\n".join(f"  {Words(self._lexicon.vocabulary).rule(each)}" for each in rules)
            place = Place(line, start + 1, len(line) - start)
            raise NotUnderstood(f"This makes {len(rules)} rules.", f"Give each on its own:\n{apart}", place)
        return first

    def is_mistyped(self, line: str, start: int, error: NotUnderstood) -> bool:
        """Whether format 1 refused the line too. It only joined conditions more loosely."""
        from ..declared.rewording import reworded

        sentence = self._cursor(line, start)
        if {",", "and", "or", "but", "&"}.isdisjoint(sentence.keys):
            return True
        features = tuple(f'"{name}"' for name in self._lexicon.features.names)
        if isinstance(error, UnknownName) and not error.cause.startswith(features):
            return True
        said = reworded(sentence, self.target(), concluding=True)
        return bool(said.strangers) or not said.verbs

    def formula(self, line: str, start: int = 0) -> Formula:
        text = _bounded(line)[start:].strip()
        found = self._stored.formula(text[:1].lower() + text[1:])
        return self.english(line, start) if found is None else found

    def target(self) -> "FormulaTarget":
        from .formula_target import FormulaTarget

        return FormulaTarget(self._lexicon, self._table, self._groups, self._earlier)

    def english(self, line: str, start: int) -> Formula:
        from ..declared.readings import read_condition

        words = Words(self._lexicon.vocabulary)
        return read_condition(self._cursor(line, start), self.target(), lambda each: as_sentence(words.formula(each)))

    def _cursor(self, line: str, start: int) -> LineCursor:
        sentence = LineCursor(line, self._earlier)
        sentence.at = sum(token.start < start for token in sentence.tokens)
        if sentence.keys[sentence.at : sentence.at + 2] == ["no", ","]:
            sentence.at += 2
        if "." in sentence.keys[sentence.at : -2] and {"if", "then"} <= {*sentence.keys[sentence.keys.index(".") :]}:
            error = NotUnderstood("The line holds more than one sentence.", "Write one sentence a line.")
            raise sentence.placed(error, sentence.keys.index("."))
        return sentence


@lru_cache(maxsize=4096)
def _rare_clause(lexicon: Lexicon, text: str) -> Formula | None:
    """One about a date or a sum, if it is just as it would be written."""
    with suppress(AdviseeError):
        if text.startswith("the ") and type(found := RuleReader(lexicon, None, {}).english(text, 0)) is FeatureTest:
            is_rare = found.feature.dated or found.feature.terms
            return found if is_rare and Words(lexicon.vocabulary).formula(found) == text else None
    return None


def _bounded(text: str) -> str:
    if len(text) > MAX_SENTENCE:
        raise LimitExceeded(f"A sentence is longer than {MAX_SENTENCE:,} characters.", "Split it into several rules.")
    return text


def sentence_of(text: str) -> LineCursor:
    return LineCursor(_bounded(text))


def _reader(base: Base) -> RuleReader:
    return RuleReader(lexicon_of(base.vocabulary), base.table, {})


def _feedback_reader(base: Base, text: str) -> RuleReader:
    if len(text) < 300 and read_claim_sentence(text.strip().rstrip(".!")):
        remedy = "To have it checked, say it in advisee chat, or use advisee audit."
        raise NotUnderstood("This is about two cases at once, so it is no rule.", remedy)
    if not base.vocabulary.classes:
        raise NotUnderstood("The base has no classes yet.", "Declare them first: The class is one of keep, sell.")
    return _reader(base)


def parse_feedback(text: str, base: Base) -> ClassRule:
    """A rule as a user types it. A feature, value or class that the base lacks is refused with the nearest one."""
    return _feedback_reader(base, text).rule(text.replace("\n", " "))


def parse_rules(text: str, base: Base) -> list[ClassRule]:
    """As `parse_feedback`, for a sentence that may make several rules, as one with "otherwise" does."""
    return _feedback_reader(base, text).rules(text.replace("\n", " "))


def parse_formula(text: str, base: Base) -> Formula:
    """Conditions alone, such as "the colour is red and the age is over 30"."""
    return _reader(base).formula(text)


def concludes(text: str, base: Base) -> bool:
    """Whether the sentence is meant as a rule, not as facts about a case."""
    sentence = sentence_of(text)
    if not {"if", "when", "whenever", "then", "should", "must", "class"}.isdisjoint(sentence.keys):
        return True
    from ..declared.rewording import reworded

    sentence.at = 2 * (sentence.keys[:2] == ["no", ","])
    return bool(reworded(sentence, _reader(base).target(), concluding=False).verbs)

"""The sentences of a base that are not rules: declarations, the table and the options."""

from pathlib import Path
from typing import Any, NamedTuple

from ...kb.errors import NotUnderstood
from ...kb.revision.features import Feature, Vocabulary
from ..declared.scanning import LineCursor, Phrases
from .claim_sentences import read_claim_sentence, read_fixing, settled_claim
from .spellings import feature_named

FILES = ("data", "model")
"""The topics whose value is a path."""

_OPENINGS = Phrases(
    {
        "the data is in|the data are in|data is in|the table is in": "data",
        "the model is in": "model",
        "use|use the|use setting|use the setting|use operator|use the operator|switch to|switch to setting": "setting",
        "allow a coherence of|allow rules with a coherence of|tau is|τ is|use tau|use τ|set tau to|set τ to": "tau",
        "retrain past a drift of|retrain at a drift of|retrain at|retrain when the drift passes": "retrain_at",
    }
)
_DECLARING = Phrases(
    {
        "is one of|are one of|can be one of|is one of :": "values",
        "is a number|is numeric|are a number": "number",
        "is a whole number|is an integer|are a whole number": "whole",
        "is a date|are a date": "date",
        "is sensitive|are sensitive|is a sensitive feature": "sensitive",
    }
)
_RULE_WORDS = frozenset(("if", "when", "whenever", "then", "unless", "because", "whose"))


class BaseStatement(NamedTuple):
    """What one line says. A base has at most one line for each pair of `topic` and `name`."""

    topic: str
    name: Any
    value: Any


def read_statement(sentence: LineCursor) -> BaseStatement | None:
    """The declaration or option in the sentence. None if it is neither, and then nothing has been passed over."""
    keys = sentence.keys
    if _RULE_WORDS.isdisjoint(keys) and keys[0] not in ("proposal", "rows") and not _is_numbered(keys):
        text = sentence.text[sentence.tokens[0].start : sentence.tokens[-1].end]
        if claim := read_claim_sentence(text):
            return BaseStatement("claim", claim, claim)
        if fixing := read_fixing(text):
            return BaseStatement("fixed", *fixing)
        for at in range(1, len(keys)):
            sentence.at = at
            kind = "values" if keys[at - 1 : at + 1] == ["classes", "are"] else sentence.take(_DECLARING)
            if kind:
                sentence.at = max(sentence.at, at + 1)
                return _declaration(sentence, kind, sentence.words(int(keys[0] == "the" and at > 1), at))
        sentence.at = 0
        topic = sentence.take(_OPENINGS)
        if topic and (topic != "model" or keys[sentence.at :] == ['""']):  # A feature may be called "model".
            return BaseStatement(topic, None, _option(sentence, topic))
    sentence.at = 0
    return None


def with_declared_names(statement: BaseStatement, vocabulary: Vocabulary) -> BaseStatement:
    """For a statement about a feature, which was read before the features were known."""
    if statement.topic == "claim":
        return BaseStatement("claim", claim := settled_claim(statement.value, vocabulary), claim)
    if statement.topic in ("sensitive", "fixed"):
        return statement._replace(name=feature_named(statement.name, vocabulary))
    return statement


def _is_numbered(keys: list[str]) -> bool:
    return keys[0] in ("rule", "group") and keys[1:2] != [] and keys[1].isdecimal()


def _declaration(sentence: LineCursor, kind: str, name: str) -> BaseStatement:
    if kind == "values":
        feature = Feature.of(name, values := _values(sentence))
        if name.casefold() not in ("class", "classes"):
            return BaseStatement("feature", name, feature)
        if len(values) < 2:
            raise NotUnderstood("A base needs at least two classes.", "Separate them with commas.")
        return BaseStatement("classes", None, tuple(values))
    if kind == "sensitive":
        _finish(sentence, "The sex is sensitive.")
        return BaseStatement("sensitive", name, True)
    if kind == "date":
        sentence.skip(",")
        missing = sentence.skip("or") and sentence.skip("missing")
        _finish(sentence, "The start is a date.")
        return BaseStatement("feature", name, Feature.date(name, missing=missing))
    low = sentence.number() if sentence.skip("from", "between") else None
    sentence.skip("up")
    high = sentence.number() if sentence.skip("to", "and") else None
    sentence.skip(",")
    missing = sentence.skip("or") and sentence.skip("missing")
    _finish(sentence, "The age is a whole number from 0 to 120.")
    return BaseStatement("feature", name, Feature.number(name, low, high, whole=kind == "whole", missing=missing))


def _values(sentence: LineCursor) -> list[str]:
    keys = sentence.keys
    cuts = [at for at in range(sentence.at, len(keys)) if keys[at] in (",", ";", "or", "and")]
    if "." in keys[sentence.at : -1] and "is" in keys[sentence.at :]:
        error = NotUnderstood("The line holds more than one sentence.", "Give each a line of its own.")
        raise sentence.placed(error, keys.index(".", sentence.at))
    commas = [at for at in cuts if keys[at] in (",", ";")]
    if commas:  # Only the last item of a list is joined by a word.
        cuts = commas + [at for at in cuts if at > commas[-1]][:1]
    pieces = zip([sentence.at - 1, *cuts], [*cuts, len(keys)], strict=True)
    return [sentence.words(start + 1, end) for start, end in pieces if end > start + 1]


def _option(sentence: LineCursor, topic: str) -> Path | str | float:
    end = len(sentence.keys)
    if topic in FILES:
        typed = sentence.words(sentence.at, end)
        if not typed or "\0" in typed:
            raise sentence.placed(NotUnderstood("The file's name is missing.", 'Write: The data is in "cases.csv".'))
        return Path(typed)
    if topic == "setting":
        return sentence.words(sentence.at, end - (sentence.keys[-1] in ("setting", "operator")))
    share = read_share(sentence)
    _finish(sentence, "Retrain past a drift of 10%.")
    return share


def read_share(sentence: LineCursor) -> float:
    """0.9 or 90%."""
    number = sentence.number()
    if number is None:
        raise sentence.placed(NotUnderstood("A share is missing here.", "Write, say, 0.9 or 90%."))
    return number / 100 if sentence.keys[sentence.at - 1] in ("%", "percent", "cent", "pct") else number


def _finish(sentence: LineCursor, model: str) -> None:
    if not sentence.done:
        extra = sentence.words(sentence.at, len(sentence.keys))
        raise sentence.placed(NotUnderstood(f'"{extra[:80]}" does not fit.', f"Write, say: {model}"))

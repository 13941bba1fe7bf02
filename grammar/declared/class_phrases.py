"""What a conclusion says of the class. Unlike a policy's, it may leave several open."""

from ...kb.errors import NotUnderstood
from ...kb.revision.naming import unknown
from ..lexicon.entries import entry
from ..parse.role_table import is_closed
from .scanning import LineCursor, Names
from .shorthand import CLASS_WORDS, DETERMINERS, STOPS, VERBS


def class_name(sentence: LineCursor, classes: Names) -> str | None:
    """Pass over a class, also in another form: "sold" for sell, or "approve" for approved."""
    if name := sentence.name(classes):
        return name
    key = sentence.peek()
    found = [name for name in classes.names if _stems(key) & _stems(name.casefold())] if key.isalpha() else []
    if len(found) != 1 or is_closed(key):
        return None
    sentence.at += 1
    return found[0]


def _stems(word: str) -> set[str]:
    return {word, entry(word).verb, entry(word).singular}


def class_list(sentence: LineCursor, classes: Names) -> frozenset[str]:
    """Pass over "keep, sell or scrap". Empty if no class comes next."""
    found, end = set[str](), sentence.at
    while name := class_name(sentence, classes):
        found.add(name)
        end = sentence.at
        comma, either = sentence.skip(","), sentence.skip("or", "nor")
        if not (comma or either):
            break
    sentence.at = end
    return frozenset(found)


def class_statement(sentence: LineCursor, classes: Names) -> tuple[frozenset[str], str] | None:
    """Pass over "the class is …", and any more of the kind. Gives some classes, and a verb such as "is not"."""
    first = _unit(sentence, classes)
    if first is None:
        return None
    allowed, links = _allowed(first, classes), set[str]()
    while True:
        end = sentence.at
        sentence.skip(",")
        link = "or" if sentence.skip("or") else "and" if sentence.skip("and", "but") else None
        following = link and _unit(sentence, classes)
        if link and not following and sentence.skip("not") and (named := class_list(sentence, classes)):
            following = named, "is not"
        if not link or not following:
            sentence.at = end
            return (allowed, "is") if links else first
        if (links := links | {link}) == {"and", "or"}:
            error = NotUnderstood("The classes can be grouped in two ways.", 'List those that are allowed, with "or".')
            raise sentence.placed(error, end)
        allowed = (frozenset.union if link == "or" else frozenset.intersection)(allowed, _allowed(following, classes))


def _allowed(stated: tuple[frozenset[str], str], classes: Names) -> frozenset[str]:
    return stated[0] if stated[1] == "is" else frozenset(classes.names) - stated[0]


def _unit(sentence: LineCursor, classes: Names) -> tuple[frozenset[str], str] | None:
    start, denied = sentence.at, sentence.skip("not")
    if sentence.skip("("):
        inner = class_statement(sentence, classes) if sentence.keys[start:].count("(") < 50 else None
        found = (_allowed(inner, classes), "is") if inner and sentence.skip(")") else None
    else:
        sentence.skip(*DETERMINERS)
        verb = sentence.take(CLASS_WORDS) and sentence.take(VERBS)
        found = (_named(sentence, classes), verb) if verb and sentence.peek() != "only" else None
    if found is None:
        sentence.at = start
    return (_allowed(found, classes), "is not") if found and denied else found


def _named(sentence: LineCursor, classes: Names) -> frozenset[str]:
    start = sentence.at
    if named := class_list(sentence, classes):
        return named
    while sentence.peek() not in STOPS:
        sentence.at += 1
    if typed := sentence.words(start, sentence.at):
        raise sentence.placed(unknown(typed, "a class", classes.names), start, sentence.at)
    raise sentence.placed(NotUnderstood("The class needs a value here.", f'Say, "{next(iter(classes.names))}".'))

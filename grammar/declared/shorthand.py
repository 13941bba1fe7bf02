"""The short ways in which people write about columns and classes, and what a policy says for them."""

from .scanning import Phrases

VERBS = Phrases(
    {
        "is|are|was|equals|=|==|:|has|should be|must be|will be|is always|is either|should always be": "is",
        "is equal to|is one of|is any of|is in|is among|is exactly|ought to be|has to be|becomes|be|is one of:": "is",
        "is not|isnt|are not|was not|!=|≠|does not equal|not|should not be|cannot be": "is not",
        "is neither|is none of|is not one of|is other than|is anything but|is not equal to|is not in": "is not",
        "is never|must not be|should never be|can never be|must never be": "must not be",
    }
)
"""Between a name and its value. A conclusion with "must not be" is firm."""
SHORTHAND = Phrases(
    {
        "because|since|where": "if",
        "=>|->|⇒|→": ", then",
        "&|&&|and also|& &": "and",
        "but not if|but not when|except where": "unless",
        "in every case|in all cases": "always",
        "equals": "is equal to",
        "should have been": "should be",
        "should not have been": "should not be",
        "i think|i think that|please|actually|it so that": "",
        "classified as|labelled as|labeled as|labelled|labeled": "",
    }
)
CLASS_WORDS = Phrases({"class|label|prediction|decision|outcome|answer|result": True})
CLASSIFY = Phrases({"classify it as|classify as|label it as|label it|label as|predict|call it|say": True})
SPEAKING = Phrases({"it|they|i|he|she|the model|the network|the controller": True})
PREDICTS = Phrases({"predict|predicts|say|says|output|outputs|choose|chooses": True})
_LINKING = ("stay", "remain", "get", "become", "go", "lie", "fall", "equal", "be")
LINKING = Phrases(
    {
        "|".join(f"{verb}|{verb}s|{verb}es" for verb in _LINKING): "is",
        "|".join(f"not {verb}|does not {verb}" for verb in _LINKING): "is not",
    }
)
"""Before a value or an amount, these say no more than "is"."""

DETERMINERS = frozenset(("the", "its", "their", "his", "her", "a", "an", "my", "your"))
BE = frozenset(("is", "are", "am", "'s", "was", "were", "be", "been", "get", "gets"))
MODALS = frozenset(("should", "must", "can", "will", "may", "ought", "to", "have", "shall"))
COMPARING = frozenset(("more", "less", "over", "under", "above", "below", "at"))
ADVERBS = frozenset(("not", "never", "always", "only", "also", "either", "both", "neither"))
CONNECTIVES = frozenset(("if", "when", "whenever", "unless", "while", "provided", "long", "except", "once", "until"))
LINKS = frozenset(("and", "or", "nor", "but", ","))
RELATIVES = frozenset(("who", "whose", "that", "which", "with"))
TURNS = frozenset(("then", "otherwise", "else"))
OPENERS = LINKS | CONNECTIVES | {"", "(", ":", "then", "that", "as"}
STOPS = LINKS | CONNECTIVES | TURNS | {")", ";", ".", "?", "", "only", "because", "since", "where", "=>", "->"}

CASES = frozenset(
    """
    anybody anyone anything applicant application borrower candidate case claim client customer everybody everyone
    everything example individual instance it item loan me model one order passenger patient people person record
    request row sample somebody someone something thing transaction us user you
    """.split()  # noqa: SIM905
)
"""Nouns for the case as a whole, which say nothing about it."""

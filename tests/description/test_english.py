import pytest

from advisee.grammar.descriptions import Ban, Command, Reader, phrase
from advisee.grammar.write.phrasing import percent
from advisee.kb.errors import AdviseeError

READER = Reader(
    ["cart speed", "x", "high", "petal_length (cm)", "torque", "value"], ["low", "high", "very low", "leaning left"]
)


@pytest.mark.parametrize(
    ("sentence", "kind", "usually", "meaning"),
    [
        ("When is the torque at least 0?", "when", False, "the torque is at least 0"),
        ("when does the TORQUE exceed -1e-3", "when", False, "the torque is above -0.001"),
        ("When is the torque usually high and the value low?", "when", True, "the torque is high and the value is low"),
        ("When is torque >= 1,000.5?", "when", False, "the torque is at least 1000.5"),
        ("When isn't the torque low?", "when", False, "the torque is not low"),
        ("When doesn't the torque exceed 3?", "when", False, "the torque is at most 3"),
        ("When does the torque stay low unless x is positive?", "when", False, "the torque is low and x is at most 0"),
        ("When are the torque and the value low?", "when", False, "the torque is low and the value is low"),
        ("When is a case whose value is 3 leaning left?", "when", False, "the value is 3 and it is leaning left"),
        ("When is the torque not above the value?", "when", False, "the torque is at most the value"),
        ("What does it do when the cart-speed is negative?", "what", False, "the cart speed is below 0"),
        ("What do you usually do when leaning left?", "what", True, "it is leaning left"),
        ("If x is between −1 and 2, what happens?", "what", False, "x is between -1 and 2"),
        (
            "What is the torque when petal length (cm) is 3 or more?",
            "what",
            False,
            "the petal_length (cm) is at least 3",
        ),
        (
            "What happens when x is low or high and the high is high?",
            "what",
            False,
            "(x is low or high) and the high is high",
        ),
        (
            "In which circumstances is x very low and the torque 0?",
            "circumstances",
            False,
            "x is very low and the torque is 0",
        ),
        ("What are the usual circumstances in which x is low?", "circumstances", True, "x is low"),
    ],
)
def test_questions(sentence, kind, usually, meaning):
    question = READER.sentence(sentence)
    assert (question.kind, question.usually, phrase(question.condition)) == (kind, usually, meaning)
    assert phrase(READER.condition(meaning)) == meaning


@pytest.mark.parametrize(
    ("sentence", "meaning"),
    [
        ("More abstract, please.", Command("more")),
        ("less abstract", Command("less")),
        ("Go back.", Command("back")),
        ("Use operator halve epsilon, more lines.", Command("operator", "halve epsilon, more lines")),
        ('Save the rules to "my base.advice".', Command("save", "my base.advice")),
        ("Don’t use “leaning left”.", Ban(True, None, "leaning left")),
        ("Ban the word low.", Ban(True, None, "low")),
        ("ban the cart speed", Ban(True, "cart speed")),
        ("Allow numbers again.", Ban(False, None, "numbers")),
    ],
)
def test_requests(sentence, meaning):
    assert READER.sentence(sentence) == meaning


@pytest.mark.parametrize(
    ("sentence", "message"),
    [
        ("When is the torqe high?", 'Did you mean "torque"'),
        ("When is the mood high?", "The variables are cart speed"),
        ("When is the torque above 3 kg?", "without units"),
        ("When is the torque above 0,5?", "decimals with a point"),
        ("When is the torque above 1e999?", "too large"),
        ("When is the torque over twice the value?", "as they stand"),
        ("When is the torque after 1 March 2024?", "no date"),
        ("When is the torque", "stops too early"),
        ("", "stops too early"),
        ("When is " + "(" * 500 + "x low" + ")" * 500, "at most"),
    ],
)
def test_mistakes(sentence, message):
    with pytest.raises(AdviseeError, match=message):
        READER.sentence(sentence)


def test_only_none_and_all_are_rounded_to_the_ends():
    assert list(map(percent, [0, 1e-9, 0.004, 0.5, 0.996, 0.99999, 1])) == [
        "0%", "under 0.1%", "0.4%", "50%", "99.6%", "over 99.9%", "100%",
    ]  # fmt: skip

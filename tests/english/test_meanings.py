import lemminflect
import pytest

from advisee.dialogue import Assistant
from advisee.grammar.lexicon import dictionary


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        ("Ring if Tom is over 38 degrees. Tom's age is 17. Tom's temperature is 39 degrees. Should you ring?", "yes"),
        ("Ring if the pool is over 38 degrees. The pool's age is 40. Should you ring?", "unknown"),
        ("The lease's length is 2 weeks. The lease's age is 1 year. Is the lease over 3 months?", "unknown"),
        (
            "If X is a parent of Y then X is an ancestor of Y. "
            "If X is a parent of Y and Y is an ancestor of Z then X is an ancestor of Z. "
            "Ann is a parent of Bob. Bob is a parent of Cy. Is Ann an ancestor of Cy?",
            "yes",
        ),
        (
            "Anyone who owns a dog and whose income is under $900 gets a voucher. "
            "Jo owns a dog. Jo's income is $800. Does Jo get a voucher?",
            "yes",
        ),
        ("Ring if both doors are open. The front door is open. Should you ring?", "unknown"),
        ("Ring if both doors are open. Both doors are open. Should you ring?", "yes"),
        ("Ring if the door was locked. The door is locked. Should you ring?", "unknown"),
        ("Ring if the door was locked. The door was locked. Should you ring?", "yes"),
        ("Reject claims filed online. The claim was filed online. Should you reject the claim?", "yes"),
        ("Ring if the door is locked. If the door were locked, would you ring?", "yes"),
        ("Bob is green. Is it true that Bob is not green?", "no"),
        ("Bob is green. Isn't Bob green?", "yes"),
        ("Grant leave if the worker is sick. The worker is sick. Should you grant leave?", "yes"),
        ("Book an eye test if the patient is old. Should you book an eye test?", "unknown"),
        ("Book an eye test if the patient is old. The patient is old. Should you book an eye test?", "yes"),
        ("The pump must be checked if it leaks. The pump leaks. Should you check the pump?", "yes"),
        ("If the colour is red, green or blue then ring. The colour is green. Should you ring?", "yes"),
        ("Deny access to everyone but staff. Jo is staff. Should you deny access to Jo?", "unknown"),
        ("Deny access to everyone but staff. Jo is a guest. Should you deny access to Jo?", "yes"),
        ("Ring if the box has not come by Friday. The box has not come. It is Monday. Should you ring?", "unknown"),
        ("Ring if S calls. Ann calls. Should you ring?", "unknown"),
        ("Call me if I have not eaten by 1 pm. I have not eaten. It is 2 pm. Should you call me?", "yes"),
        ("Call me if I have not eaten by 1 pm. I have not eaten. It is 11 am. Should you call me?", "unknown"),
        ("Record calls from customers. Ann is a customer. The call is from Ann. Should you record the call?", "yes"),
        ("Refuse the loan if it is for over 6 weeks. The loan is for 2 months. Should you refuse the loan?", "yes"),
    ],
)
def test_answer(said, answer):
    reply = Assistant().say(said)
    assert reply.answer == answer, reply.text


@pytest.mark.parametrize(
    "said",
    [
        "Accept only cash.",
        "Don't refund the item after 30 days.",
        "Some benefits stop if you go back to work.",
        "Pay the difference if you have charged more tax than you have paid.",
        "Tenants may keep cats but not dogs.",
        "If the customer has a gift card",
        "Ring since Ann is calling.",
        "Ring every other day.",
        "Ring next Friday.",
        "Ring if the bill is $50 give or take.",
        "Tell Ann that the bus has left.",
        "Give him the key.",
    ],
)
def test_words_that_carry_logic_are_never_swallowed(said):
    assert Assistant().say(said).refused


def test_the_cached_dictionary_is_lemminflects():
    assert lemminflect.__version__ == dictionary.VERSION
    for word in ("ground", "was", "geese", "better", "be", "travel", "leave", "xyzzy"):
        assert dictionary.lemmas(word) == lemminflect.getAllLemmas(word)
        assert dictionary.inflections(word) == lemminflect.getAllInflections(word)

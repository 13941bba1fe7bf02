"""Questions with "not", "all" and "how many", and facts that say less or more than a condition does."""

import pytest

from advisee.dialogue import Assistant


def last_reply(said):
    assistant = Assistant()
    return [assistant.say(each) for each in said.split(" // ")][-1]


@pytest.mark.parametrize(
    ("said", "reply"),
    [
        ("Tom has paid. Bob has not paid. // Who has not paid?", "Bob has not paid."),
        ("Tom is 20. Ann is 10. // How many people are under 18?", "The number of people that are under 18 is 1."),
        ("There are 3 people in the room. // How many people are in the room?", "3 people are in the room."),
        ("Tom is 20. Ann is 30. // Who is the oldest?", "Ann's age is 30, the highest of the 2 that I know."),
        (
            "Tom is 20. Ann is 30. Bo is 40. // Who is older, Tom or Ann?",
            "Ann's age is 30, the highest of the 2 that I know.",
        ),
        ("The meeting starts at 3 pm. // What time does the meeting start?", "The meeting starts at 3 pm."),
        ("Tom is the oldest. // Who is the oldest?", "Tom is the oldest."),
        ("The fee is $5. // Can you tell me the fee?", "The fee is $5."),
    ],
)
def test_reply(said, reply):
    assert last_reply(said).text == reply


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        ("Tom signed the form. Ann did not sign the form. // Did everyone sign the form?", "no"),
        ("Once the trip is 2 days away, ring. The trip is 30 days away. // Should you ring?", "unknown"),
        ("The window is not open. The kitchen window is open. // Is there an open window?", "unknown"),
        ("The library has 500 members. // Are more than 50 members in the library?", "unknown"),
        ("Tom sued the company for $500. // Is the company $500?", "unknown"),
        ("Ring if Tom has a temperature. Tom's temperature is 36 degrees. // Should you ring?", "unknown"),
        ("Nobody leaves the building. // Is there a building?", "unknown"),
        ("Tom pays attention. // Does Tom pay?", "unknown"),
        ("Ring if the fare is under $3 per mile. // The fare is $2 per mile. // Should you ring?", "yes"),
        ("The shop is open on Sunday. It is Monday. // The shop is open. // Is the shop open?", "yes"),
        ("If a stranger calls you do not answer. // A stranger calls you. // Should you answer?", "no"),
        ("Everyone is welcome. // Is Tom welcome?", "yes"),
        ("Birds fly. // Do all birds fly?", "yes"),
        ("Birds fly. Tweety is a bird. Tweety does not fly. // Do all birds fly?", "no"),
        ("The price is $100. // Is the price not more than $50?", "no"),
        ("Tom is late. // Tom is late, right?", "yes"),
        ("Tom is 6 months old. // Is Tom under 2?", "yes"),
        ("Two of the guests are children. Tom is a guest. // Is Tom a child?", "unknown"),
        ("Deploy if all tests passed. Some tests passed. // Should you deploy?", "unknown"),
        ("Deploy unless a test failed. Two tests failed. // Should you deploy?", "unknown"),
        ("Ring if Tom is not home. Nobody is home. // Should you ring?", "yes"),
        ("The ticket is valid until 1 May 2024. Today is 1 June 2024. // Is the ticket valid?", "unknown"),
        ("Tom lives in Paris. // Actually, Tom lives in Rome. // Does Tom live in Paris?", "unknown"),
        ("The fee is $10 per bag. // There are 3 bags. // Is the fee over $20?", "yes"),
        ("Turn on the light if it is dark. It is dark. // Should the light be on?", "yes"),
    ],
)
def test_answer(said, answer):
    assert last_reply(said).answer == answer


@pytest.mark.parametrize("said", ["Tom has no children under 5.", "Tom has a dog. // Does Tom only have a dog?"])
def test_what_would_lose_a_word_is_refused(said):
    assert last_reply(said).refused

"""What is said of a guest means the same in a count, a relative clause, an exception and a conclusion."""

import pytest
from asking import answers

from advisee.dialogue import Assistant

# Of one guest, of several, its denial for one, and its denial for several.
SAID = [
    ("is present", "are present", "is not present", "are not present"),
    ("is a member", "are members", "is not a member", "are not members"),
    ("has a ticket", "have a ticket", "has no ticket", "have no ticket"),
    ("paid the fee", "paid the fee", "did not pay the fee", "did not pay the fee"),
    ("is invited", "are invited", "is not invited", "are not invited"),
    ("is from Spain", "are from Spain", "is not from Spain", "are not from Spain"),
    ("is 30 years old", "are over 18", "is 12 years old", "are not over 18"),
]
GUESTS = "Al is a guest. Bea is a guest."


@pytest.mark.parametrize(("one", "several", "not_one", "not_several"), SAID)
def test_counts(one, several, not_one, not_several):
    both, mixed, neither = (
        f"{GUESTS} Al {al}. Bea {bea}. Should you ring?" for al, bea in ((one, one), (one, not_one), (not_one, not_one))
    )
    stated = f"3 guests {several}. Should you ring?"
    assert answers(f"Ring if at least 2 guests {several}.", both, mixed, stated) == ["yes", "unknown", "yes"]
    assert answers(f"Ring if fewer than 2 guests {several}.", both, mixed) == ["unknown", "yes"]
    assert answers(f"Ring if at least 2 guests {not_several}.", neither, mixed) == ["yes", "unknown"]


@pytest.mark.parametrize(("one", "several", "not_one", "_"), SAID)
def test_each_guest(one, several, not_one, _):
    def ask(question):
        return [f"{GUESTS} Al {one}. Bea {not_one}. {question.format(each)}" for each in ("Al", "Bea")]

    assert answers(f"Only guests who {several} may dance. Guests may dance.", *ask("May {} dance?")) == ["yes", "no"]
    otherwise = f"Greet a guest if they {several}; otherwise ignore them."
    assert answers(otherwise, *ask("Should you ignore {}?")) == ["unknown", "yes"]
    chain = f"A guest {one} if they wave. Greet guests unless they {several}."
    assert answers(chain, f"{GUESTS} Al waves. Should you greet Al?") == ["unknown"]


def test_even_if_may_name_the_adjective_of_a_firm_rule():
    advice = "Hazardous ships must not dock. A ship that is sinking may dock even if it is hazardous."
    assert answers(advice, "Aura is a hazardous ship. Aura is sinking. May Aura dock?") == ["yes"]


def test_named_things_are_counted_but_an_indefinite_one_is_not():
    question = "Does Tom have at least 2 dogs?"
    named = f"Rex is a dog. Fido is a dog. Tom has Rex. Tom has Fido. {question}"
    assert answers("Ring if it rains.", named, f"Tom has a dog. {question}") == ["yes", "unknown"]


def test_an_event_is_denied_by_its_having_happened_at_another_time():
    late, in_time = (f"The form was sent at {each} pm. Should you charge a fee?" for each in (6, 4))
    assert answers("Charge a fee if the form was not sent before 5 pm.", late, in_time) == ["yes", "unknown"]


def test_one_customer_meets_a_requirement_whatever_is_so_of_another():
    advice = "Waive the fee. Waive the fee only if the order is for a customer who is over 65."
    two = "Al is a customer. Al is 70. Bea is a customer. Bea is 30. The order is for Al. Should you waive the fee?"
    assert answers(advice, two) == ["yes"]


@pytest.mark.parametrize("said", ["is deemed", "is considered", "is considered to be", "is classed as"])
def test_what_is_deemed_so_is_so(said):
    advice = f"A payment {said} late if it rains. Charge a fee for late payments."
    assert answers(advice, "It rains. P1 is a payment. Should you charge a fee for P1?") == ["yes"]


@pytest.mark.parametrize(
    ("stated", "asked", "one", "not_one"),
    [
        ("everyone is asleep", "Is everyone asleep?", "Is Al asleep?", "Al is not asleep."),
        ("all the guests have left", "Have all the guests left?", "Has Al left?", "Al has not left."),
        ("all of the guests are seated", "Are all the guests seated?", "Is Al seated?", "Al is not seated."),
    ],
)
def test_what_is_so_of_everyone_is_a_fact_of_the_situation(stated, asked, one, not_one):
    rule, fact, al = f"Ring if {stated}.", f"{stated.capitalize()}.", "Al is a guest."
    ring = "Should you ring?"
    assert answers(rule, f"{fact} {ring}", ring, f"Should you ring if {stated}?") == ["yes", "unknown", "yes"]
    assert answers(rule, f"{fact} {asked}", f"{al} {asked}", f"{al} {not_one} {asked}") == ["yes", "unknown", "no"]
    assert answers(rule, f"{fact} {al} {one}", f"{al} {fact} Actually, {not_one} {ring}") == ["yes", "unknown"]


def test_a_question_may_ask_what_it_takes():
    asked = (f"Al is a visitor. Must Al have a {each} to enter the lab?" for each in ("badge", "ticket"))
    assert answers("Visitors must have a badge to enter the lab.", *asked) == ["yes", "unknown"]


def test_a_levy_that_applies_needs_no_name():
    assert answers("A cleaning charge applies if it rains.", "It rains. Does a cleaning charge apply?") == ["yes"]


def test_a_standing_fact_about_everyone_holds_of_each():
    advice = "Remember that all the guests are seated. Ring if all the guests are seated."
    assert answers(advice, "Should you ring?", "Al is a guest. Is Al seated?") == ["yes", "yes"]
    assert answers("Remember that everyone is asleep.", "Al is a guest. Is Al asleep?") == ["yes"]


def test_where_you_live_is_a_fact():
    said = ("You live abroad. Can you vote?", "Can you vote?", "You live abroad. Do you live abroad?")
    assert answers("You can vote if you live abroad.", *said) == ["yes", "unknown", "yes"]


@pytest.mark.parametrize(
    ("advice", "said", "answer"),
    [
        ("Children under 4 travel free.", "The child is 18 months old. Does the child travel free?", "yes"),
        ("Review any loan whose age is over 6.", "The loan's age is 8 months. Should you review the loan?", "yes"),
        ("Guests shall not be able to export reports.", "Eli is a guest. Can Eli export the report?", "no"),
        ("A corkage fee is payable if it rains.", "It rains. Is a corkage fee payable?", "yes"),
        ("Ring if you drive a lorry.", "You don't drive a lorry. Do you drive a lorry?", "no"),
    ],
)
def test_plain_words_meet_the_advice(advice, said, answer):
    assert answers(advice, said) == [answer]


def test_what_cannot_be_managed_is_a_fact_of_the_situation():
    situations = "The server cannot be reached. Should you retry?", "Should you retry?"
    assert answers("Retry if the server cannot be reached.", *situations) == ["yes", "unknown"]


def test_not_everyone_needs_one_who_is_not():
    situations = "Tom is asleep. Should you ring?", "Tom is asleep. Ann is not asleep. Should you ring?"
    assert answers("Ring if not everyone is asleep.", *situations) == ["unknown", "yes"]


@pytest.mark.parametrize(
    ("condition", "facts", "answer"),
    [
        ("the payment is late by more than 3 days", "The payment is 5 days late.", "yes"),
        ("the payment is more than 3 days late", "The payment is late by 5 days.", "yes"),
        ("the payment is more than 3 days late", "The payment is late by 2 days.", "unknown"),
        ("the expiry date is in the past", "The expiry date is 1 May 2026. Today is 2 May 2026.", "yes"),
        ("the expiry date is in the past", "The expiry date is 2 May 2026. Today is 2 May 2026.", "unknown"),
        ("the start date is in the future", "The start date is 3 May 2026. Today is 2 May 2026.", "yes"),
    ],
)
def test_a_time_meets_a_condition_in_other_words(condition, facts, answer):
    assert answers(f"Ring if {condition}.", f"{facts} Should you ring?") == [answer]


@pytest.mark.parametrize(
    ("change", "fee"),
    [
        ("Increase the fee by half", 18),
        ("The fee falls by a third", 8),
        ("Cut the fee by three quarters", 3),
    ],
)
def test_a_change_of_a_value_is_no_mere_action(change, fee):
    reply = Assistant().say(
        f"The fee is 10% of the price. {change} if it rains. The price is $120. It rains. What is the fee?"
    )
    assert f"The fee is ${fee} " in reply.text

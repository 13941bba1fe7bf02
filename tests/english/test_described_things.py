"""What describes a thing means the same before the verb, after it, and as a clause of its own."""

import pytest

from advisee.dialogue import Assistant
from advisee.grammar.files.statements import read_advice

DESCRIPTIONS = {
    "with an income below 20k": "their income is below 20,000",
    "with a credit score of at least 600": "their credit score is at least 600",
    "with a debt greater than their income": "their debt is greater than their income",
    "with a balance between $5 and $10": "their balance is between $5 and $10",
    "with incomes over $500": "their income is over $500",
    "with a job and a score above 700": "they have a job and their score is above 700",
    "with a score above 700 and a job": "they have a job and their score is above 700",
    "with no debt and an income over $40,000": "they have no debt and their income is over $40,000",
    "with a score above 700 or a deposit over $9": "their score is above 700 or their deposit is over $9",
    "with a child under 12": "they have a child who is under 12",
    "who are over 70 or have a permit": "they are over 70 or they have a permit",
    "who come from a partner and lack a permit": "they come from a partner and they lack a permit",
    "more than 30 days overdue": "they are more than 30 days overdue",
    "inactive for more than 6 months": "they are inactive for more than 6 months",
    "from outside the EU": "they are from outside the EU",
}


def bodies(text):
    return {frozenset(rule.body) for rule in read_advice(text).rules}


@pytest.mark.parametrize(
    "frame", ["Reject applicants {}.", "Applicants {} are rejected.", "Send a letter to applicants {}."]
)
@pytest.mark.parametrize(("description", "condition"), DESCRIPTIONS.items())
def test_a_description_is_a_condition(frame, description, condition):
    assert bodies(frame.format(description)) == bodies(f"Reject an applicant if {condition}.")


@pytest.mark.parametrize(
    ("advice", "facts", "question", "answer"),
    [
        (
            "Reject the claim if the start date is in 2024.",
            "The start date is 31 December 2024.",
            "Should you reject the claim?",
            "yes",
        ),
        (
            "Reject the claim if the start date is in 2024.",
            "The start date is 1 January 2025.",
            "Should you reject the claim?",
            "unknown",
        ),
        ("Only gold members may enter.", "Al is not a gold member.", "May Al enter?", "no"),
        ("Swimming is only for guests.", "Al is not a guest.", "May Al swim?", "no"),
        ("Only refund orders if they are unused.", "The order is not unused.", "Should you refund the order?", "no"),
        ("Ring if the parcel is for us.", "The parcel is for the US.", "Should you ring?", "unknown"),
        ("Greet a parent who has a child under 5.", "Cy is a parent. Cy's child is 3.", "Should you greet Cy?", "yes"),
    ],
)
def test_answers(advice, facts, question, answer):
    assert Assistant().say(f"{advice} {facts} {question}").answer == answer


@pytest.mark.parametrize(
    ("advice", "facts", "question", "answer"),
    [
        ("Lock up if everyone has left.", "Al has left. Bo has not left.", "Should you lock up?", "unknown"),
        ("Lock up if everyone has left.", "Al has left. Bo has left.", "Should you lock up?", "yes"),
        ("Ring on Tuesday evenings.", "It is Tuesday. It is morning.", "Should you ring?", "unknown"),
        ("Ring on Tuesday evenings.", "It is Tuesday. It is evening.", "Should you ring?", "yes"),
        ("Guards must leave by 9 pm.", "Al is a guard. It is 10 am.", "Should Al leave?", "unknown"),
        ("Pupils may leave with permission.", "Al is a pupil.", "May Al leave?", "unknown"),
        ("Pupils may leave with permission.", "Al is a pupil. Al has permission.", "May Al leave?", "yes"),
        (
            "Ring if the bill differs from the quote by more than 10%.",
            "The bill is 80. The quote is 100.",
            "Should you ring?",
            "yes",
        ),
        (
            "Ring if the price is lower than the price paid.",
            "The price is 8. The price paid is 9.",
            "Should you ring?",
            "yes",
        ),
        (
            "Cancel orders that have not been paid for within 48 hours.",
            "The order has not been paid for 2 hours.",
            "Should you cancel the order?",
            "unknown",
        ),
    ],
)
def test_words_that_carry_a_condition(advice, facts, question, answer):
    assert Assistant().say(f"{advice} {facts} {question}").answer == answer


def test_a_reading_that_does_not_read_back_is_saved_only_on_consent():
    assistant = Assistant()
    reply = assistant.say("Apprentices must be paid for the time they spend in training.")
    assert reply.refused and "if the apprentice spends the time" in reply.text
    assert assistant.say("Yes.").text.startswith("Rule 1: Apprentices")


@pytest.mark.parametrize("link", ["or", "and"])
def test_one_preposition_serves_a_list_of_times(link):
    reply = Assistant().say(f"Don't charge fees on weekends {link} public holidays.")
    assert reply.text.startswith("Rule 1: Do not charge fees if it is the weekend or it is a public holiday.")


@pytest.mark.parametrize("passives", ["", "Archive the claim if the claim was signed and the claim was approved."])
@pytest.mark.parametrize(("signer", "is_paid"), [("Ann", True), ("Eve", False)])
def test_two_acts_of_one_person_are_not_met_by_two_people(passives, signer, is_paid):
    assistant = Assistant()
    assistant.say(f"Pay the claim if X approved the claim and X signed the claim. {passives}")
    assistant.say(f"Ann approved the claim. {signer} signed the claim.")
    assert assistant.say("Should you pay the claim?").text.startswith("Yes") == is_paid
    assert assistant.say("Was the claim signed?").text.startswith("Yes")
    assert assistant.say("Should you archive the claim?").text.startswith("Yes") == bool(passives)

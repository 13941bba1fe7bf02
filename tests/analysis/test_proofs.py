"""What `check`, `diff`, `postulates` and a dialogue say of values, tables and prohibitions, and when it is no proof."""

import json
from fractions import Fraction

import pytest

from advisee.dialogue import Assistant
from advisee.grammar import load_policy
from advisee.kb.analysis.universe import Universe
from advisee.kb.analysis.worlds import Search

TABLE = """The zone is one of north, south.
The fee is given by this table:
| zone  | weight     | fee |
|-------|------------|-----|
| north | up to 5 kg | $5  |
| north | {second}   | $3 per kg of the weight |
| south | any        | $9  |"""
STAY = "The stay is the exit time minus the entry time.\nCharge if the entry time is after 6 pm and the stay is"
PARCELS = """The fee is $3 per kg of the weight.
The fee is $15 if the country is Canada.
Add $5 to the fee if the parcel is fragile.
The total is the price plus the fee.
Ship the parcel if the total is under $100."""


def report(advisee, *arguments):
    return json.loads(advisee(*arguments, "--json").out)


def kinds(advisee, path):
    return [(each["kind"], each["rule"]) for each in report(advisee, "check", path)["findings"]]


def test_diff_shows_both_values(advisee, policy):
    done = advisee("diff", *(policy(f"The fee is ${each} if the parcel is fragile.") for each in (4, 5)))
    assert done.out.startswith("The fee was $4, and is now $5:\n  Situation: The parcel is fragile.")
    assert "They differ on 1 conclusion." in done.out


@pytest.mark.parametrize(
    ("old", "alike", "other"),
    [
        ("The fee is half of the price.", "The fee is 50% of the price.", "The fee is 50.01% of the price."),
        (
            "The fee is $2 per km of the distance.",
            "The fee is the distance times $2 per km.",
            "The fee is $2 per mile of the distance.",
        ),
        (
            "The fee is the price, capped at $50.",
            "The fee is the lesser of $50 and the price.",
            "The fee is the price, capped at $50, rounded to the nearest cent.",
        ),
        (
            "The deadline is 14 days after the sale date.",
            "The deadline is 2 weeks after the sale date.",
            "The deadline is 15 days after the sale date.",
        ),
        (
            f"{STAY} over 2 hours.",
            f"{STAY} over 120 minutes.",
            f"{STAY} at least 2 hours.",
        ),
        (
            "Ring.\nNever ring if the volume is above 5.",
            "Never ring if the volume is above 5.\nRing.",
            "Ring.\nDo not ring if the volume is above 5.",
        ),
        (
            "The fee is $5 if there is a guest, otherwise $9.",
            "The fee is $9.\nThe fee is $5 if there is a guest.",
            "The fee is $5 if there is a guest, otherwise $8.",
        ),
        (
            "For premium customers, the fee is $5.\nOtherwise, the fee is $9.",
            "For premium customers, the fee is $5.\nOtherwise, the fee is $9.",
            "For premium customers, the fee is $5.\nOtherwise, the fee is $8.",
        ),
    ],
)
def test_rewordings_are_proved_alike_and_near_misses_are_not(advisee, policy, old, alike, other):
    assert report(advisee, "diff", policy(old), policy(alike))["result"] == "proved"
    found = report(advisee, "diff", policy(old), policy(other))
    assert found["result"] == "refuted"
    for difference in found["differences"]:
        for text, answer in zip((old, other), difference["answers"], strict=True):
            reply = Assistant(policy(text)).say(f"{difference['situation']} {difference['question']}")
            if "about $" in reply.text:
                assert float(Fraction(answer.removeprefix("$"))) == pytest.approx(float(reply.value))
            else:
                assert reply.answer == answer or answer in reply.text or (answer == "unknown" and reply.value is None)


@pytest.mark.parametrize(
    "text",
    [
        "The area is the width times the height.",
        "The share is the price divided by the number of guests.",
        "The deadline is 1 month after the sale date.",
        "The load is the sum of the weight over all bags.",
        'Flag the message if the subject contains "sale".',
    ],
)
def test_beyond_an_exact_search_nothing_is_proved(advisee, policy, text):
    old, new = policy(text, "Ring if the alarm is armed."), policy("Ring if the alarm is armed.", text)
    done = advisee("diff", old, new)
    assert (done.status, "no proof" in done.out, "alike" in done.out) == (1, True, False)
    assert not report(advisee, "check", old)["exact"]


def test_a_product_is_still_refuted_and_a_corner_that_is_exact_is_still_checked(advisee, policy):
    path = policy("The area is the width times the height.", TABLE.format(second="up to 2 kg"))
    assert "Refuted" in advisee("check", path, "--that", "the area is never above 50").out
    assert ("shadowed row", "2") in kinds(advisee, path)
    path = policy("The area is the width times the width.")
    done = advisee("check", path, "--that", "the area is never below 0")
    assert (done.status, "Proved" in done.out, "no proof" in done.out) == (1, False, True)


def test_a_search_is_inexact_from_the_start_if_a_value_that_it_is_asked_for_is(policy):
    universe = Universe([load_policy(policy("The area is the width times the height."))])
    assert not Search(universe, asked=["area"]).scope().exact


def test_a_rule_that_needs_many_things_is_not_called_dead(advisee, policy):
    path = policy("The load is the number of bags that are heavy.", "Call a porter if the load is above 5.")
    assert kinds(advisee, path) == []


def test_arithmetic_in_an_argument(advisee, policy):
    rules = (f"@KnowledgeBase\nR1 :: seat(X), taken(X+1) implies {sign}offer(X);" for sign in ("", "-"))
    old, new = (policy(each, suffix=".prudens") for each in rules)
    assert report(advisee, "diff", old, new)["result"] == "refuted"
    assert kinds(advisee, old) == []


def test_gaps_and_shadowed_rows(advisee, policy):
    assert kinds(advisee, policy(TABLE.format(second="over 5 kg"))) == []
    (found,) = report(advisee, "check", policy(TABLE.format(second="over 6 kg")))["findings"]
    assert found["kind"] == "gap"
    assert (
        Assistant(policy(TABLE.format(second="over 6 kg"))).say(f"{found['situation']} What is the fee?").value is None
    )
    assert kinds(advisee, policy(TABLE.format(second="over 6 kg"), "By default the fee is $1.")) == []
    done = advisee("check", policy(TABLE.format(second="up to 2 kg")))
    assert "Rule 1, row 2 is never used" in done.out


@pytest.mark.parametrize(
    ("claim", "start"),
    [
        ("the fee is never above the price", "Refuted"),
        ("the fee is never above $35 when the weight is at most 10 kg", "Proved"),
        ("the fee is never above $34.99 when the weight is at most 10 kg", "Refuted"),
        ("the total is always above the price when the weight is above 0 kg", "Proved"),
        ("the total is always the price plus the fee", "Proved"),
        ("the total never exceeds the price plus $20 when the country is Canada", "Proved"),
        ("the total never exceeds the price plus $19 when the country is Canada", "Refuted"),
        ("the price is never above $5", "Refuted"),
    ],
)
def test_claims_about_values(advisee, policy, claim, start):
    done = advisee("check", policy(PARCELS), "--that", claim)
    assert (done.out.partition(":")[0], done.status) == (start, start == "Refuted")


def test_prohibitions(advisee, policy):
    rules = "Do not refund the item if it is used.", "Refund the item if the customer is a member."
    assert kinds(advisee, policy(*rules)) == [("overridden prohibition", "1")]
    assert kinds(advisee, policy(*rules, "Rule 2 beats rule 1.")) == []
    assert kinds(advisee, policy(*rules[::-1])) == []
    assert kinds(advisee, policy(rules[0].replace("Do not", "Never"), rules[1])) == []
    assert kinds(advisee, policy(rules[0], "Ring if the alarm is armed.")) == [("idle prohibition", "1")]
    twins = "Send a refund to the bank if the customer is a member.", "Do not refund if the item is used."
    assert kinds(advisee, policy(*twins)) == [("near twin", "2")]


def test_waiting_for_a_value_is_no_unresolved_conflict(advisee, policy):
    rules = "Never ring if the volume is above 5.", "Ring if the alarm is armed.", "Ring only if the owner is away."
    assert kinds(advisee, policy(*rules)) == []


@pytest.mark.parametrize(
    "advice",
    [
        "The fee is $1 if the customer is a member.",
        "The fee is halved if the price is above $50.",
        "Never ship the parcel if the fee is above the price.",
        "Ship the parcel only if the address is valid.",
        "The tax is $2 if the price is under $10, and 5% of the price if the price is under $50.",
    ],
)
def test_postulates_with_values(advisee, policy, advice):
    assert advisee("postulates", policy(PARCELS), advice, policy(PARCELS, advice)).out.endswith("All 4 hold.\n")
    tampered = policy(PARCELS.replace("$15", "$16"), advice)
    assert report(advisee, "postulates", policy(PARCELS), advice, tampered)["locality"]["holds"] is False


def test_a_dialogue_about_values():
    say = Assistant().say
    say(PARCELS)
    assert say("What do you need to know to work out the fee?").text.count("\n- ") == 3
    say("What is the fee?")
    asked = [say(each).text for each in ("Interview me.", "Japan", "yes", "10 kg")]
    assert asked[:3] == ["What is the country?", "Is the parcel fragile?", "What is the weight?"]
    assert "The fee is $35" in asked[3]
    assert "- The weight is below 5 kg." in say("What would it take for the fee to be under $20?").text
    assert "The fee was $15, and is now $16" in say("Change rule 2 to $16.").text
    assert "Proved: it changes no" in say('Change rule 4 to "The total is the fee plus the price."').text
    say("Check that the fee is never above $35 when the weight is at most 10 kg. Keep that check.")
    assert say("Add $1 to the fee if it is Sunday.").refused
    assert say("The fee is the lesser of $1 and the width times the height if the parcel is flat.").refused

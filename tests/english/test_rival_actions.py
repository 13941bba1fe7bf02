"""Advice that opposes other advice without a "not"."""

import pytest
from asking import answers


@pytest.mark.parametrize(
    ("earlier", "later", "question"),
    [
        ("Keep the door open", "Keep the door closed", "keep the door open"),
        ("Open the door", "Keep the door shut", "open the door"),
        ("Turn on the light", "The light should be off", "turn on the light"),
        ("Ring", "Avoid ringing", "ring"),
        ("Ring", "Refuse to ring", "ring"),
        ("Ring", "There is no need to ring", "ring"),
        ("Ring", "Be sure not to ring", "ring"),
        ("Ring", "Vibrate instead of ringing", "ring"),
        ("Send an email", "Send a letter instead of an email", "send an email"),
        ("Refund the item", "The item is non-refundable", "refund the item"),
        ("Spread the gravel", "The gravel should not be spread", "spread the gravel"),
        ("Set the oven to 90 degrees", "Never set the oven above 80 degrees", "set the oven to 90 degrees"),
    ],
)
def test_later_advice_rules_out_the_earlier(earlier, later, question):
    asked = f"Should you {question}?"
    dry, wet = answers(f"{earlier}. {later} if it rains.", f"It does not rain. {asked}", f"It rains. {asked}")
    assert dry == "yes" != wet


def test_states_of_different_things_do_not_conflict():
    assert answers("Keep the door closed. Open the window.", "Should you keep the door closed?") == ["yes"]

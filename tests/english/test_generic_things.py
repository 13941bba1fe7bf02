"""A thing that only the wording of a rule names is no fact for another rule."""

import pytest

from advisee.dialogue import Assistant


@pytest.mark.parametrize(
    "naming",
    ["Reject damaged parcels.", "Reject the damaged parcel if it rains.", "Beep if damaged parcels are waiting."],
)
@pytest.mark.parametrize(
    ("asking", "before", "after"),
    [
        ("Ring if a parcel is damaged.", "unknown", "yes"),
        ("Ring if something is a damaged parcel.", "unknown", "yes"),
        ("Ring unless a parcel is damaged.", "yes", "unknown"),
        ("Every damaged parcel is fragile. Ring if a parcel is fragile.", "unknown", "yes"),
    ],
)
def test_it_meets_no_condition(naming, asking, before, after):
    assistant = Assistant()
    assistant.say(f"{naming} {asking}")
    assert assistant.say("Should you ring?").answer == before
    assistant.say("P1 is a damaged parcel.")
    assert assistant.say("Should you ring?").answer == after


def test_it_can_still_be_asked_about():
    assistant = Assistant()
    assistant.say("Reject damaged parcels. Ring if a parcel is damaged.")
    assert assistant.say("Should you reject damaged parcels?").answer == "yes"

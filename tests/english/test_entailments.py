"""What a fact says beyond its own words, and what it does not."""

import pytest
from asking import answers

from advisee.dialogue import Assistant
from advisee.grammar.files.situation import read_situation
from advisee.grammar.lexicon.entries import pairs

SIDES = [tuple(side.split(",") for side in pair) for pair in pairs("opposite states")]


@pytest.mark.parametrize(("ones", "others"), SIDES, ids=str)
def test_a_thing_is_in_one_of_two_opposite_states(ones, others):
    for one, other in ((ones[0], others[-1]), (others[0], ones[-1])):
        facts = (f"The box is {each}. Should you ring?" for each in (f"not {other}", other))
        assert answers(f"Ring if the box is {one}.", *facts) == ["yes", "unknown"]


@pytest.mark.parametrize(
    ("condition", "meets", "does_not"),
    [
        ("the door is not open", "The door is shut", "Tom shuts the door"),
        ("the oven is on", "The oven is switched on", "The oven is switched off"),
        ("a form is not signed", "The W2 is an unsigned form", "The W2 is a signed form"),
        ("the bill is paid", "The bill is fully paid", "The bill is partly paid"),
        ("Tom is ill", "Tom is seriously ill", "Tom is allegedly ill"),
        ("the tank is full", "The tank is completely full", "The tank is half full"),
        ("Rex is a dog", "Rex is a very big dog", "Rex is a toy dog"),
        ("Tom pays", "Tom pays by card", "Tom will pay"),
        ("Tom calls", "Tom calls from home", "Tom calls for help"),
        ("Tom is late", "Tom is late for work", "Tom was late"),
        ("a lorry moves", "A lorry moves", "A lorry is red"),
        ("all tests pass", "All the tests pass", "The test is late"),
        ("it will rain", "It will rain", "It will not rain"),
        ("it is raining", "It has started raining", "It will rain"),
        ("Tom does not smoke", "Tom has stopped smoking", "Tom does not smoke in the garden"),
        ("Tom has no licence", "Tom has 0 licences", "Tom has 2 licences"),
        ("Tom has fewer than 2 children", "Tom has no children", "Tom has a child"),
        ("Tom has at least 1 dog", "Tom has a dog", "Tom has no dog"),
        ("there are guests", "The number of guests is 3", "There are 0 guests"),
        ("there are fewer than 2 guests", "There are no guests", "There are 2 guests"),
        ("no seats are free", "No seats are free", "No tables are free"),
        ("there are no free seats", "Seats are not free", "Seats are not clean"),
        ("nobody is in the room", "There are no people in the room", "There are no dogs in the room"),
        ("someone is in the room", "3 people are in the room", "0 people are in the room"),
        ("there is an open window", "The hall window is open", "The hall door is open"),
        ("a window is open", "2 windows are open", "2 windows are shut"),
        ("I am at home", "I am home", "I am not home"),
        ("there is rain", "It is raining heavily", "It is snowing"),
        ("the form is missing a date", "The form has no date", "The form has a date"),
        ("Tom orders wine", "Tom orders red wine", "Tom orders vinegar"),
        ("Tom avoids meat", "Tom avoids meat", "Tom avoids red meat"),
        ("Tom pays by card", "Tom pays by credit card", "Tom pays by cheque"),
        ("the tank is not full", "The tank is empty", "The tank is not empty"),
        ("the flight is delayed", "The flight is delayed by 2 hours", "The flight is delayed by 0 hours"),
        ("the flight is delayed over 1 hour", "The flight is delayed by 2 hours", "The flight is delayed by 5 minutes"),
        ("Tom stays for more than 3 nights", "Tom stays 4 nights", "Tom stays 3 nights"),
        ("the order is over $50", "The order total is $60", "The order discount is $60"),
        ("the order has over 5 items", "There are 6 items in the order", "There are 6 items in the van"),
        ("it is above 30 degrees outside", "The outdoor temperature is 35 degrees", "The oven is 35 degrees"),
        ("Tom is married to Ann", "Ann is married to Tom", "Ann is married to Bob"),
        ("Ann has a child", "Cy is Ann's child", "Ann is Cy's child"),
        ("Tom has a fever", "Tom has a fever of 39 degrees", "Tom has a rash"),
        ("Tom has another booking", "Tom has another booking", "Tom has a booking"),
        ("Tom has no other income", "Tom has no income", "Tom has income"),
        ("the limit is exceeded", "The limit is exceeded", "Tom is above the limit"),
        ("someone is Tom's friend", "Ann is Tom's friend", "Tom is here"),
    ],
)
def test_a_fact_meets_what_it_entails(condition, meets, does_not):
    situations = (f"{each}. Should you ring?" for each in (meets, does_not))
    assert answers(f"Ring if {condition}.", *situations) == ["yes", "unknown"]


def test_of_two_opposite_states_the_later_advice_wins():
    advice = "The shop is open on weekdays. The shop is closed on holidays."
    asked = (f"It is Monday. {each}" for each in ("Is the shop closed?", "It is a holiday. Is the shop open?"))
    assert answers(advice, *asked) == ["no", "no"]


def test_the_opposite_state_has_to_replace_the_fact():
    assistant = Assistant()
    assistant.say("Ring if the light is on. The light is on.")
    assert "contradicts" in assistant.say("The light is off.").text
    assert assistant.say("Now the light is off. Should you ring?").answer == "unknown"


def test_what_is_concluded_meets_a_condition_about_the_future():
    advice = "The parcel will be late if it snows. Ring if the parcel will be late."
    assert answers(advice, "It snows. Should you ring?", "It snows. Will the parcel be late?") == ["yes", "yes"]


@pytest.mark.parametrize(
    "facts",
    [
        "Tom drives a car. Ann drives a car that is stolen.",
        "Ann drives a car. The car is stolen. Tom drives a car.",
        "Tom drives a car. Ann drives a car. The car is stolen.",
    ],
)
def test_two_people_who_each_have_one_do_not_share_it(facts):
    asked = (f"{facts} Should you fine {each}?" for each in ("Ann", "Tom"))
    assert answers("Fine anyone who drives a car that is stolen.", *asked) == ["yes", "unknown"]
    assert len({each.arguments[1] for each in read_situation(facts).literals if "drive" in each.predicate}) == 2


@pytest.mark.parametrize(
    ("denial", "instance"),
    [
        ("Nobody is home", "Tom is home"),
        ("No window is open", "The hall window is open"),
        ("Al has no dog", "Al has a big dog"),
    ],
)
def test_one_instance_contradicts_a_denial_of_all(denial, instance):
    for earlier, later in ((denial, instance), (instance, denial)):
        assistant = Assistant()
        assistant.say(f"{earlier}.")
        assert "contradicts" in assistant.say(f"{later}.").text


def test_who_has_no_ticket_has_no_valid_one():
    advice = "Guests may enter only if they have a valid ticket."
    assert answers(advice, "Tom is a guest. Tom has no ticket. May Tom enter?") == ["no"]


@pytest.mark.parametrize("who", ["Children of members", "Members' children"])
def test_what_is_said_of_the_children_is_said_of_each(who):
    asked = (f"Tom is {each}. Al is Tom's child. May Al swim?" for each in ("a member", "a guest"))
    assert answers(f"{who} may swim.", *asked) == ["yes", "unknown"]

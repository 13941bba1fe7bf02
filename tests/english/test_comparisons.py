"""One thing against another of its kind, and clauses that borrow words from the one before."""

import pytest
from asking import answers

AMOUNTS = [
    ("earns {} Ann", "much", "earns ${}"),
    ("scores {} Ann does", "much", "scores {}"),
    ("has {} Ann", "many points", "has {} points"),
    ("works {} Ann", "many hours", "works {} hours"),
]


@pytest.mark.parametrize(("verb", "much", "fact"), AMOUNTS)
def test_an_amount_against_that_of_someone_else(verb, much, fact):
    situations = [f"Tom {fact.format(each)}. Ann {fact.format(4)}. Should you ring?" for each in (3, 4, 5, 8)]
    noun = much.partition(" ")[2]
    for comparison, expected in (
        (f"more {noun} than", "--++"),
        (f"{'fewer' if noun else 'less'} {noun} than", "+---"),
        (f"no more {noun} than", "++--"),
        (f"as {much} as", "-+++"),
        (f"at least twice as {much} as", "---+"),
    ):
        found = answers(f"Ring if Tom {verb.format(comparison)}.", *situations)
        assert "".join("+" if each == "yes" else "-" for each in found) == expected, comparison


@pytest.mark.parametrize(
    ("condition", "meets", "fails"),
    [
        ("Tom is as old as Ann", "Tom is 5. Ann is 5", "Tom is 4. Ann is 5"),
        ("the bag is more than twice as heavy as the box", "The bag weighs 5 kg", "The bag weighs 4 kg"),
        ("Tom earns more than the limit", "Tom earns $5. The limit is $4", "Tom earns $5. The limit is $6"),
        ("Tom arrives earlier than Ann", "Tom arrives at 3 pm. Ann arrives at 4 pm", "Tom arrives at 3 pm"),
        ("Ann arrives before 4 pm", "Ann arrives at 3 pm", "Tom arrives at 3 pm"),
        ("the sender differs from the payer", 'The sender is "A 1". The payer is "B 2"', 'The sender is "A 1"'),
        ("the colour is different from red or blue", "The colour is green", "The colour is blue"),
        ("Tom calls more than 2 times a week", "Tom calls 3 times per week", "Tom calls 2 times a week"),
        ("Tom has only one child", "Tom has 1 child", "Tom has 2 children"),
        ("Tom calls anyone other than Ann", "Tom calls Bob", "Tom calls Ann"),
        ("Tom is over 18 and a student", "Tom is a 19-year-old student", "Tom is a 9-year-old student"),
        ("Tom and Ann are friends", "Ann and Tom are friends", "Tom and Al are friends. Ann and Bob are friends"),
        ("Tom is in but Ann is not", "Tom is in. Ann is not in", "Tom is in. Ann is in"),
        ("Tom smokes and Ann doesn't", "Tom smokes. Ann does not smoke", "Tom smokes"),
        ("Tom has not paid but Ann has", "Tom has not paid. Ann has paid", "Tom has not paid"),
    ],
)
def test_conditions(condition, meets, fails):
    situations = (f"The box weighs 2 kg. {each}. Should you ring?" for each in (meets, fails))
    assert answers(f"Ring if {condition}.", *situations) == ["yes", "unknown"]


@pytest.mark.parametrize("advice", ["Guests may park", "Let guests park", "Allow guests to park"])
@pytest.mark.parametrize("ban", ["Drunks may not park", "Don't let drunks park", "Do not allow drunks to park"])
def test_to_let_someone_is_a_permission(advice, ban):
    asked = ("Al is a guest. May Al park?", "Al is a guest. Al is a drunk. May Al park?")
    assert answers(f"{advice}. {ban}.", *asked) == ["yes", "no"]


def test_who_only_has_to_on_a_condition_is_not_forbidden_to():
    asked = (f"Al is a guest. Al is not an adult. {each} Al pay?" for each in ("Must", "May"))
    assert answers("Guests only have to pay if they are adults.", *asked) == ["no", "unknown"]


@pytest.mark.parametrize("ban", ["Smoking is prohibited", "Smoking is not allowed", "No smoking"])
@pytest.mark.parametrize("earlier", ["", "Members may smoke. "])
def test_what_is_banned_nobody_may_do(earlier, ban):
    asked = "Al is a member. It is Sunday. May Al smoke?"
    assert answers(f"{earlier}{ban} on Sundays.", asked) == ["no"]

"""The shorthand that people put in the cells of a decision table."""

import pytest

from advisee.dialogue import Assistant


def matches(column, cell, facts):
    assistant = Assistant()
    reply = assistant.say(f"The fee is given by this table:\n| {column} | fee |\n| {cell} | $5 |\n| any | $9 |")
    assert not reply.refused, reply.text
    return "".join({5: "+", 9: "-"}[assistant.say(f"New situation. {each}. What is the fee?").value] for each in facts)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["[2, 5)", ">=2, <5", "2 <= x < 5", "2 to under 5", "2-<5", "from 2 up to but not including 5"], "-++--"),
        (["(2, 5]", ">2, <=5", ">2-5", "over 2 up to 5"], "--++-"),
        (["[2..5]", "2-5"], "-+++-"),
        (["<2, >5", ">5, <2"], "+---+"),
        (["max 5", "=< 5"], "++++-"),
        (["min. 2", "from 2", "=> 2"], "-++++"),
        (["<> 2", "not(2)"], "+-+++"),
    ],
)
@pytest.mark.parametrize(("column", "unit"), [("weight", ""), ("weight (kg)", " kg")])
def test_numbers(cells, expected, column, unit):
    facts = [f"The weight is {each}{unit}" for each in (1, 2, 3, 5, 6)]
    assert {cell: matches(column, cell, facts) for cell in cells} == dict.fromkeys(cells, expected)


@pytest.mark.parametrize("cell", ["except US", "all except US", "any but US", "!US"])
@pytest.mark.parametrize("column", ["country", "market"])
def test_all_but_one(column, cell):
    assert matches(column, cell, [f"The {column} is US", f"The {column} is GB"]) == "-+"


@pytest.mark.parametrize("cell", ["Sat, Sun", "Sat/Sun", "Sat-Sun"])
def test_days(cell):
    assert matches("day", cell, ["It is Sunday", "It is Monday"]) == "+-"

"""A search is no larger than its job."""

import random

import pytest

from advisee.grammar import load_policy
from advisee.kb.analysis import check as checking
from advisee.kb.analysis.advice import overriding
from advisee.kb.analysis.check import check
from advisee.kb.analysis.diff import diff
from advisee.kb.analysis.redundancy import Redundancy
from advisee.kb.analysis.situations import SituationSpace
from advisee.kb.analysis.universe import Universe

KINDS = ["pump", "valve", "door", "window", "heater", "boiler", "gate", "lamp", "tank", "engine", "belt", "oven"]
KINDS += ["fridge", "camera", "printer", "truck"]
OWNERS = ["customer", "employee", "student"]
GENERAL = [f"Every {owner} who owns a {kind} that is hot is liable." for kind in KINDS for owner in OWNERS]
CATEGORIES = [f"Ring if the zone is {each}." for each in ('"A1"', 'not "Z2"', '"B" or "Z2"', '"other"', '"a10"')]


def space_of(path):
    universe = Universe([load_policy(path)])
    return SituationSpace(universe.inputs, universe.wording.implied)


def test_thresholds_take_two_stretches_each(policy):
    space = space_of(policy(*(f"Ring if the amount is above {number}." for number in range(60))))
    assert sum(len(list(space.stretches(each))) for each in space.variables) == 120


def test_the_values_of_a_category_take_a_few_stretches_each(policy):
    space = space_of(policy(*(f'Ring if the zone is "Z{number}".' for number in range(60))))
    assert sum(len(list(space.stretches(each))) for each in space.variables) <= 4 * 60


def test_stretches_say_what_each_option_settles(policy):
    rng = random.Random(0)
    tests = ["above {} kg", "at most {} lb", "between {} and 90 kg", "{} kg", "not {} g", "below {} metres"]
    lines = [f"Ring if the parcel is {rng.choice(tests).format(rng.randrange(1, 80))}." for _ in range(30)]
    others = "Ring if the parcel's weight is over 3 kg.", "Ring between 10 pm and 6 am.", "Ring on Fridays."
    space = space_of(policy(*lines, *others, "Ring if the door is open.", *CATEGORIES))
    for variable, options in space.variables.items():
        found = {(o, each) for first, last, each in space.stretches(variable) for o in range(first, last + 1)}
        assert found == {(o, each) for o, option in enumerate(options) for each in space.settled(option.fact)}


def test_many_kinds_are_not_tried_in_every_pair(policy):
    loaded = load_policy(policy(*GENERAL, "A tenant who is a customer and who owns a pump that is hot is liable."))
    assert len(Universe([loaded]).versions[0].policy.rules) < 30 * len(loaded.rules)
    assert [(each.kind, each.rule) for each in check(loaded).findings] == [("redundant", str(len(GENERAL) + 1))]


def test_an_example_for_general_advice_needs_few_rules(policy):
    before = load_policy(policy(*GENERAL))
    after = load_policy(policy(*GENERAL, "A student who is busy is not liable."))
    proof = overriding(before, after, [rule.name for rule in before.rules], 60)
    assert proof.scope.inputs < 60
    assert proof.about[0] in before.solve(proof.situation).literals
    assert proof.about[0] not in after.solve(proof.situation).literals


@pytest.mark.parametrize("seed", range(6))
def test_shortcuts_leave_the_findings_as_the_solver_gives_them(policy, monkeypatch, seed):
    rng, spared = random.Random(seed), set()

    def condition():
        size = f"the amount is {rng.choice(['above', 'below'])} {rng.randrange(9)}"
        return rng.choice([size, f"the {rng.choice(KINDS[:3])} is {rng.choice(['', 'not '])}hot"])

    heads = "Ring", "Do not ring", "The lamp is lit", "The lamp is not lit"
    lines = [f"{rng.choice(heads)} if {condition()} and the {rng.choice(KINDS[3:6])} is wet." for _ in range(14)]
    others = "Ring if the lamp is lit, unless the gate is open.", "Wave if the pump is hot.", "Nod if the door is hot."
    loaded = load_policy(policy(*lines, *others, *["Never both wave and nod."] * (seed % 2)))
    trials = checking.shown_by_trials

    def watched(*given):
        spared.update((shown := trials(*given)).needed)
        return shown

    monkeypatch.setattr(checking, "shown_by_trials", watched)
    quick = check(loaded).findings
    monkeypatch.setattr(checking, "_FEW", 100)
    monkeypatch.setattr(checking, "_is_decisive", lambda _: False)
    assert spared
    assert [each[:3] for each in quick] == [each[:3] for each in check(loaded).findings]


def test_many_prices_for_one_formula_leave_the_solver_only_the_twins(policy, monkeypatch):
    prices = [f'The daily price is ${20 + number} if the model is "M{number}".' for number in range(30)]
    late = 'The daily price is $99 if the model is "M3" and the pickup date is after 4 June 2027.'
    formulas = "The period is the number of days from the pickup date to the return date."
    loaded = load_policy(policy(formulas, "The charge is the daily price times the period.", prices[7], *prices, late))
    monkeypatch.setattr(checking.Redundancy, "among", lambda _, heads, __: list(heads))
    found = check(loaded)
    assert found.scope.exact
    assert [(each.kind, each.rule) for each in found.findings] == [("redundant", "3"), ("redundant", "11")]


def test_dates_take_a_day_for_each_stretch_unless_a_weekday_is_tested(policy):
    rule = "Ring if the pickup date is after 4 June 2027."
    assert [len(each) for each in space_of(policy(rule)).variables.values()] == [2]
    space = space_of(policy(rule, "Nod if the pickup date is a Monday."))
    assert [len(each) for each in space.variables.values()] >= [4]


def test_a_long_chain_of_command_is_searched_along_its_own_links(policy):
    rules = [
        "If X manages Y then X oversees Y.",
        "If X oversees Y and Y manages Z then X oversees Z.",
        "Pay the claim if X oversees Y and Y is late and X is present.",
    ]
    direct = [*rules[:2], rules[2].replace("X oversees Y", "X manages Y")]
    chart = [f"P{each // 3} manages P{each + 1}." for each in range(30)]
    old, new = (load_policy(policy(*chart, *each)) for each in (rules, direct))
    assert len(Universe([old]).versions[0].policy.rules) < 300
    found = diff(old, new)
    (difference,) = found.differences
    assert old.holding(difference.situation, [difference.atom]) > new.holding(difference.situation, [difference.atom])
    assert diff(old, old).result == "no proof"
    small = load_policy(policy(*chart[:1], *rules))
    assert diff(small, small).result == "proved"


def test_rules_that_each_need_much_else_to_hold_are_left_to_the_trials(policy, monkeypatch):
    lines = [f'Admit the visitor if the door is "D{each}".' for each in range(40)]
    lines += [f"Admit the visitor only if the visitor is {each}." for each in ("insured", "escorted", "sober")]
    asked, among = [], Redundancy.among
    monkeypatch.setattr(Redundancy, "among", lambda self, heads, rest: asked.extend(heads) or among(self, heads, rest))
    assert not check(load_policy(policy(*lines))).findings
    assert len(asked) < 5

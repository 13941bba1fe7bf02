"""Every example situation, pasted into a script, gives the answers that were stated for it."""

import json
import random

import pytest

CONDITIONS = [
    "the amount is {over} {n}00 dollars",
    "the amount is between {n}0 and {n}00 dollars",
    "the temperature is {over} {n}.5 degrees",
    "the distance is {over} {n} km",
    "the distance is {over} {n}00 metres",
    "it is {after} {n} pm",
    "it is {after} {n}:30 am",
    "it is between 10 pm and {n} am",
    "it is {day}",
    "it is not {day}",
    "it is a weekday",
    "it is {month}",
    "it is {after} {n} {month} 2027",
    "the debt is {over} the income",
    "the income is {over} {n}000",
    "the mode is {mode}",
    "the mode is not {mode}",
    "the door is {no}open",
    "the house is {no}safe",
    "a guest is {no}asleep",
    "a guest's age is {over} {n}0",
]
CONCLUSIONS = ["{do_not}call the owner", "the house is {no}safe", "the heating is {level}", "you may {no}ring"]
SETTINGS = "The mode is one of home, away, holiday.\nThe heating is one of off, low, high."


def random_rule(rng):
    def filled(patterns):
        return rng.choice(patterns).format(
            n=rng.randint(2, 9),
            over=rng.choice(["over", "under", "at least", "at most"]),
            after=rng.choice(["after", "before"]),
            day=rng.choice(["Monday", "Friday", "Sunday"]),
            month=rng.choice(["February", "March"]),
            mode=rng.choice(["home", "away", "holiday"]),
            level=rng.choice(["off", "low", "high"]),
            no=rng.choice(["", "not "]),
            do_not=rng.choice(["", "do not "]),
        )

    # From different halves of the list, so that the conditions can hold together.
    first, second, third = (filled(each) for each in (CONDITIONS[:5], CONDITIONS[5:13], CONDITIONS[13:]))
    conditions = rng.sample([first, second, third], 3)
    unless = f", unless {conditions[2]}" * (rng.random() < 0.25)
    return f"If {' and '.join(conditions[: rng.randint(1, 2)])} then {filled(CONCLUSIONS)}{unless}."


def replay(advisee, policy, path, examples):
    script = "\n".join(f"New situation.\n{facts}\n{question}\nExpect {answer}." for facts, question, answer in examples)
    done = advisee("run", policy(script, suffix=".txt"), "--policy", path, "--dry-run")
    assert done.status == 0, path.read_text() + done.out + done.err


def differences_replay(advisee, policy, old, new):
    done = advisee("diff", old, new, "--json")
    assert done.status < 2, done.err
    found = json.loads(done.out)["differences"]
    for version, path in enumerate((old, new) if found else ()):
        replay(advisee, policy, path, [(d["situation"], d["question"], d["answers"][version]) for d in found])
    return len(found)


@pytest.mark.parametrize("seed", range(3))
def test_differences_between_random_policies(advisee, policy, seed):
    rng, count = random.Random(seed), 0
    for _ in range(6):
        rules = [random_rule(rng) for _ in range(7)]
        count += differences_replay(advisee, policy, policy(SETTINGS, *rules[:5]), policy(SETTINGS, *rules[1:]))
    assert count > 6


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("expenses", "If the amount is over 250.50 dollars and it is Sunday then do not approve the expense."),
        ("clinic", "If a patient has a headache and the patient weighs more than 40 kg then give the patient aspirin."),
        (
            "loans",
            "If an applicant's debt is more than 2 times the applicant's savings then the applicant is not eligible.",
        ),
        ("home", "If it is between 11 pm and 6 am then the heating is off."),
        ("birds", "Penguins fly."),
        ("birds", "If a person is a friend of a guest then the person is invited."),
        ("birds", "If someone manages a team and the team is late then they are stressed."),
    ],
)
def test_differences_after_believable_advice(advisee, policy, name, advice):
    assert differences_replay(advisee, policy, policy(name), policy(name, advice))


@pytest.mark.parametrize("seed", range(2))
def test_refuted_claims(advisee, policy, seed):
    rng, count = random.Random(seed), 0
    for _ in range(6):
        path = policy(SETTINGS, "If the door is open then call the owner.", *(random_rule(rng) for _ in range(4)))
        condition = random_rule(rng).removeprefix("If ").partition(" then ")[0]
        report = json.loads(
            advisee("check", path, "--that", f"you never call the owner when {condition}", "--json").out
        )
        for each in (each for each in report["findings"] if each["kind"] == "broken invariant"):
            replay(advisee, policy, path, [(each["situation"], "Should you call the owner?", "yes")])
            count += 1
    assert count > 2

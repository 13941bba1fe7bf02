"""`advisee diff`, `advisee check` and `advisee postulates` on policies."""

import json
import signal
import threading

import pytest

from advisee.grammar import load_policy
from advisee.kb.analysis.universe import Universe
from advisee.kb.analysis.worlds import Search

BLOCKED = "If the vendor is blocked then do not approve the expense."
PENGUINS = "@KnowledgeBase\nR1 :: bird(X) implies flies(X);\nR2 :: penguin(X) implies bird(X);"
NO_FLYING = "R3 :: penguin(X) implies -flies(X);"


def findings(advisee, *arguments):
    done = advisee("check", *arguments, "--json")
    found = json.loads(done.out)["findings"]
    assert done.status == bool(found)
    return found


def test_diff_gives_a_smallest_situation_and_both_arguments(advisee, policy):
    done = advisee("diff", policy("expenses"), policy("expenses", BLOCKED))
    assert done.status == 1
    assert "Situation: The vendor is blocked.\n  Old: It is left open" in done.out
    assert "New: The vendor is blocked, so I should not approve the expense, by rule 5" in done.out


def test_diff_proves_that_rules_put_differently_decide_alike(advisee, policy):
    old = policy("If the distance is at least 2 km then drive.")
    new = policy("If the distance is over 2000 metres then drive.", "If the distance is 2 km then drive.")
    done = advisee("diff", old, new)
    assert (done.status, done.out.partition(".")[0]) == (0, "The two policies decide alike")


def test_the_order_of_rules_is_a_difference(advisee, policy):
    rules = ["If it is Monday then ring.", "If it is after 9 pm then do not ring."]
    assert advisee("diff", policy(*rules), policy(*rules[::-1])).status == 1


def test_out_of_time_is_no_proof(advisee, policy):
    path = policy("expenses")
    done = advisee("diff", path, path, "--seconds", 0, "--json")
    assert (done.status, json.loads(done.out)["result"]) == (1, "out of time")
    done = advisee("check", path, "--seconds", 0)
    assert done.status == 1
    assert "Time ran out" in done.out


def test_the_number_of_individuals_is_stated(advisee, policy):
    pairs = "@KnowledgeBase\nR1 :: likes(X, Y), -?=(X, Y) implies sociable(X);"
    paths = policy(pairs, suffix=".prudens"), policy("@KnowledgeBase", suffix=".prudens")
    done = advisee("diff", *paths, "--individuals", 1)
    assert done.status == 0
    assert "up to 1 other." in done.out
    assert advisee("diff", *paths).status == 1


def test_arithmetic_is_no_full_proof(advisee, policy):
    path = policy("@KnowledgeBase\nR1 :: age(X, A), ?<(A * 2, 31) implies young(X);", suffix=".prudens")
    done = advisee("diff", path, path)
    assert (done.status, "no proof" in done.out, "covered every" in done.out) == (1, True, False)


def test_a_witness_of_a_prudens_policy_replays_through_infer(advisee, policy):
    old, new = policy(PENGUINS, suffix=".prudens"), policy(PENGUINS, NO_FLYING, suffix=".prudens")
    (found,) = json.loads(advisee("diff", old, new, "--json").out)["differences"]
    assert found["answers"] == ["yes", "no"]
    assert f"-{found['conclusion']}" in advisee("infer", new, found["situation"]).out
    assert f"-{found['conclusion']}" not in advisee("infer", old, found["situation"]).out


def test_concluded_facts_are_stated_only_on_request(advisee, policy):
    start = "If it is raining then the road is wet."
    old, new = policy(start, "If the road is wet then slow down."), policy(start, "If it is raining then slow down.")
    done = advisee("diff", old, new)
    assert done.status == 0
    assert "states no fact that a rule concludes" in done.out
    assert "Situation: The road is wet." in advisee("diff", old, new, "--any-facts").out


@pytest.mark.parametrize("name", ["expenses", "clinic", "loans", "home", "birds"])
def test_sound_policies_have_no_findings(advisee, policy, name):
    assert findings(advisee, policy(name)) == []


def test_kinds_and_symmetric_relations_can_be_stated(advisee, policy):
    symmetric = "R4 :: friend(X, Y) implies friend(Y, X);"
    assert findings(advisee, policy(PENGUINS, NO_FLYING, symmetric, suffix=".prudens")) == []


def test_each_kind_of_faulty_rule(advisee, policy):
    path = policy(
        """If the alarm is armed then ring.
        If the alarm is armed and it is Monday then ring.
        If the customer is inside and it is raining then open the flap.
        If it is raining then do not open the flap.
        If it is before 9 am then the shop is quiet.
        If the shop is quiet and it is after 3 pm then sweep.
        If the custmer is waiting then wave."""
    )
    assert [(each["kind"], each["rule"], each["situation"]) for each in findings(advisee, path)] == [
        ("never wins", "3", "The customer is inside. It is raining."),
        ("never applies", "6", None),
        ("redundant", "2", "The alarm is armed. It is Monday."),
        ("misspelling", None, None),
    ]


def test_an_unresolved_conflict(advisee, policy):
    rules = "@KnowledgeBase\nR1 :: quaker implies pacifist | 1;\nR2 :: republican implies -pacifist | 1;"
    (found,) = findings(advisee, policy(rules, suffix=".prudens"))
    assert (found["kind"], found["situation"]) == ("unresolved conflict", "quaker; republican")


def test_a_decision_that_stays_open(advisee, policy):
    (found,) = findings(advisee, policy("loans"), "--conclusion", "eligible")
    assert found["kind"] == "open decision"
    assert "The applicant's credit score is" in found["situation"]
    assert advisee("check", policy("loans"), "--conclusion", "rich").status == 2


def test_any_value_of_a_setting_decides_it(advisee, policy):
    rules = ["The fan is one of off, low, high.", "If the temperature is below 20 degrees then the fan is off."]
    assert len(findings(advisee, policy(*rules), "--conclusion", "the fan")) == 1
    covered = policy(*rules, "If the temperature is at least 20 degrees then the fan is high.")
    assert findings(advisee, covered, "--conclusion", "the fan") == []


@pytest.mark.parametrize("action", ["give aspirin", "give the patient aspirin", "give aspirin to the patient"])
def test_a_claim_covers_the_conclusion_however_fully_it_is_worded(advisee, policy, action):
    claim = f"you never {action} when the patient is under"
    assert findings(advisee, policy("clinic"), "--that", f"{claim} 16") == []
    (found,) = findings(advisee, policy("clinic"), "--that", f"{claim} 18")
    assert "The patient has a fever." in found["situation"]


def test_a_claim_that_no_rule_touches_says_so(advisee, policy):
    done = advisee("check", policy("home"), "--that", "you never lock the heating")
    assert "only because no rule concludes" in done.out


def test_a_check_in_the_file_is_proved_again(advisee, policy):
    kept = "Check that you never give aspirin when the patient is under 16."
    assert advisee("check", policy("clinic", kept)).out.startswith("Proved")
    found = findings(advisee, policy("clinic", kept, "If a patient has a cough then give the patient aspirin."))
    assert [each["kind"] for each in found] == ["broken invariant", *["overridden prohibition"] * 2]


def test_postulates_hold_of_advice_that_is_simply_added(advisee, policy):
    done = advisee("postulates", policy("expenses"), BLOCKED, policy("expenses", BLOCKED))
    assert (done.status, done.out.splitlines()[-1]) == (0, "All 4 hold.")


def test_each_failed_postulate_has_a_witness(advisee, policy):
    after = policy("expenses", "If it is Sunday then do not approve the expense.")
    done = advisee("postulates", policy("expenses"), BLOCKED, after)
    assert done.status == 1
    for witness in ("Situation: The vendor is blocked.", "Rule 5 is new", "Situation: It is Sunday."):
        assert witness in done.out
    rules = ["@KnowledgeBase", "R1 :: a implies p | 1;", "R2 :: b implies -p | 1;"]
    before, after = policy(*rules[:2], suffix=".prudens"), policy(*rules, suffix=".prudens")
    done = advisee("postulates", before, "b implies -p", after, "--only", "no new conflict")
    assert done.status == 1
    assert "Situation: a; b" in done.out


def test_ctrl_c_stops_the_solver(policy):
    search = Search(Universe([load_policy(policy("birds"))]))
    # Fourteen pigeons in thirteen holes keep any solver busy for far longer than that.
    pigeons = "1 {in(P,1..13)} 1 :- P = 1..14. :- in(P,H), in(Q,H), P < Q. {can(0)}."
    search.ground("search_goal", [pigeons])
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            search.reachable(["0"])
    finally:
        signal.signal(signal.SIGINT, handler)

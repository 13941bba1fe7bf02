import random

import pytest
from oracle import random_context, random_policy

from advisee.grammar.files.prudens_writer import write_prudens
from advisee.grammar.prudens import read_context, read_policy
from advisee.kb.errors import AdviseeError, Contradiction
from advisee.kb.logic.ranges import Range
from advisee.kb.logic.rules import Conflict, Literal, Rule, Variable, definition, measure
from advisee.kb.policy import Policy


def outcome(policy, context):
    try:
        model = policy.solve(context)
    except Contradiction:
        return None
    return model.literals, set(model.rules)


@pytest.mark.parametrize("general", [False, True])
def test_random_policies_read_back_with_the_same_meaning(general):
    rng = random.Random(1)
    for _ in range(40):
        policy = random_policy(rng, general=general)
        rules = [rule._replace(exceptions=()) for rule in policy.rules]
        policy = Policy(rules, () if policy.conflicts else policy.priorities.stated, policy.conflicts)
        again = read_policy(write_prudens(policy))
        for context in (random_context(rng, general=general) for _ in range(2)):
            assert outcome(again, context) == outcome(policy, context)


@pytest.mark.parametrize(
    "text",
    [
        "@Policy\nR1 :: true implies a;\nR2 :: b(X, 3), c implies -!d(X);\n@Priorities\ndefault\n",
        "@Policy\nR1 :: a implies b;\nR2 :: c implies -b;\n@Priorities\n;\n",
        "@Policy\nR1 :: a implies b;\nR2 :: c implies -b;\n@Priorities\nR1 > R2;\n",
        "@KnowledgeBase\n1st :: a implies b;\n",
        "@KnowledgeBase\nR1 :: a implies b | 1;\nR2 :: a implies c | 1;\nC1 :: b # c;\n",
        "@KnowledgeBase\nR1 :: day, t(X), -?<(X, 17.5), ?=(Y, (X-(-2))*(1/3)) implies u(Y);\n",
        "@KnowledgeBase\n;\n",
    ],
)
def test_canonical_text_is_written_as_it_was_read(text):
    assert write_prudens(read_policy(text)) == text


def test_anonymous_variables_stay_apart():
    again = read_policy(write_prudens(read_policy("@KnowledgeBase R :: calls(_), texts(_) implies ring;")))
    assert again.infer(read_context("calls(ann); texts(bo)")).rules == ["R"]


def test_english_words_become_distinct_identifiers():
    def turn_on(thing):
        return Literal("_ should turn on _", ("you", thing))

    someone = Variable("a person")
    rules = [
        Rule("7", (Literal("_ is home", ("zoë",)),), turn_on("front door"), 7),
        Rule("7", (Literal("_ is home", ("zoe",)),), turn_on("front_door"), 7),
        definition((Literal("_ is Home", (someone,)),), Literal("_ is home", (someone,))),
    ]
    assert write_prudens(Policy(rules)).splitlines() == [
        "@Policy",
        "Definition :: is_home(A_person) implies is_home_2(A_person);",
        "R7 :: is_home_2(zoe_2) implies should_turn_on(you, front_door_2);",
        "R7_2 :: is_home_2(zoe) implies should_turn_on(you, front_door);",
        "@Priorities",
        "default",
    ]


a, b = Literal("a"), Literal("b")


@pytest.mark.parametrize(
    ("policy", "named"),
    [
        (Policy([Rule("r", (), a, 1, ((b,),))]), '"unless", which rule r'),
        (Policy([Rule("r", (measure("heat", Range.of(">", 3)),), a, 1)]), "heat.* in rule r"),
        (Policy([Rule("r", (), a), Rule("s", (), b)], [("r", "s")], [Conflict(a, b)]), "r over s.*declared conflict"),
    ],
)
def test_what_prudens_lacks_is_refused_by_name(policy, named):
    with pytest.raises(AdviseeError, match=named):
        write_prudens(policy)

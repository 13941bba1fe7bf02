"""What is worked out from a part of a policy, or from an earlier version, is what the whole gives."""

import random

import pytest
from oracle import grounded_model, random_context, random_policy

from advisee.grammar import parse_context
from advisee.grammar.files.document import Document
from advisee.kb.errors import AdviseeError


@pytest.mark.parametrize("general", [False, True])
def test_rules_that_cannot_apply_change_nothing(general):
    rng, left_out = random.Random(1), 0
    for _ in range(150):
        policy, context = random_policy(rng, general=general), random_context(rng, general=general)
        try:
            part = policy.part(None, context)
            found = part.model_in(context).literals
        except AdviseeError:
            continue
        assert found == grounded_model(policy, context.literals)[0], (policy.rules, context)
        left_out += len(policy.rules) - len(part.rules)
    assert left_out > 50


@pytest.mark.parametrize("strength", ["Do not", "Never"])
def test_nor_do_comparisons_that_fail_or_lack_their_value(strength):
    policy = Document(f"""
        {strength} ship a parcel if the parcel's weight is over 4 kg.
        A parcel is bulky if the parcel's length is over 2 or the parcel's colour is red.
        Ship a parcel if the parcel is bulky, unless the parcel's weight is under 900 g.
        Ship a parcel if the parcel's length is over the parcel's width.
        A parcel's grade is 2 if the parcel is bulky.
        Wrap a parcel if the parcel's grade is over 1 and the parcel is not wet.
    """).policy
    said = ["weight is 3000 g", "weight is 5 kg", "weight is over 1 kg"], ["length is 1", "length is 3"]
    said += ["width is 2"], ["colour is red", "colour is blue"]
    rng, left_out = random.Random(0), 0
    for _ in range(40):
        facts = [f"{name}'s {rng.choice(each)}." for name in ("P1", "P2") for each in said if rng.random() < 0.5]
        facts += ["P1 is a parcel. P2 is a parcel.", rng.choice(["P1 is wet.", "P1 is not wet."])]
        theory, context = policy.wording.prepare(policy, parse_context(" ".join(facts)))
        part = theory.part(None, context)
        whole, short = theory.verdicts_in(context), part.verdicts_in(context)
        assert (set(short.holds), set(short.possible())) == (set(whole.holds), set(whole.possible())), facts
        left_out += len(theory.rules) - len(part.rules)
    assert left_out > 15


LINES = [
    "Ring if my boss calls.",
    "Otherwise buzz.",
    "Never ring if the Lounge is dark.",
    "Ring if a doctor calls, even if the lounge is dark.",
    "Rule 1 is locked.",
    "Rule 2 beats rule 1.",
    "7. The colour is red if it is raining.",
    "Tom is my boss.",
    "Buzz if all of these hold:\n- it is raining",
    "- the door is open",
    "The fee is given by this table:\n| colour | fee |\n| red | 1 |",
    "| blue | 2 |",
    "",
    "# A note",
]


def contents(open_document):
    try:
        document = open_document()
        policy, wording = document.policy, document.wording
    except AdviseeError as error:
        return None, str(error)
    words = list(wording.usage.items()), wording.given, wording.predicates, wording.categories, wording.sentences
    return document, (policy.rules, policy.priorities.stated, document.statements, document.numbered().text, *words)


def test_a_file_that_grows_reads_as_if_it_were_opened_afresh():
    rng, grown = random.Random(0), 0
    for _ in range(30):
        document, was = contents(lambda: Document("# Advisee policy, format 2\n"))
        for line in rng.choices(LINES, k=12):
            after, found = contents(lambda: document.adding(line))  # noqa: B023
            assert found == contents(lambda: Document(f"{document.saved}{line}\n"))[1]  # noqa: B023
            assert contents(lambda: document)[1] == was  # noqa: B023
            if after:
                document, was, grown = after, found, grown + 1
    assert grown > 200

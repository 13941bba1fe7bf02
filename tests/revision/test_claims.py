"""Claims about two cases, checked on the rules alone."""

import random
from itertools import product

import polars as pl
import pytest

from advisee.dialogue import Assistant
from advisee.grammar.bases import load_base, parse_base
from advisee.kb.revision.model_link import ModelClaim
from advisee.kb.revision.rule_pairs import pair_against

HEAD = "The age is a whole number from 0 to 3.\nThe job is one of a1, b1, c1.\nThe class is one of keep, sell, scrap.\n"
POINTS = list(product(range(4), ["a1", "b1", "c1"]))


@pytest.mark.parametrize("seed", range(40))
def test_a_pair_is_found_just_if_there_is_one(seed):
    rng = random.Random(seed)
    ages = [f"the age is {way} {number}" for way in ("over", "under") for number in (1, 2)]
    jobs = ["the job is a1", "the job is not b1", "the job is c1", "any case applies"]
    heads = ["keep", "keep", "sell", "sell or scrap"]
    base = parse_base(
        HEAD
        + "".join(
            f"If {rng.choice(ages)} and {rng.choice(jobs)} then the class is {rng.choice(heads)}.\n" for _ in range(3)
        )
    )
    flags = base.allowed(pl.DataFrame(POINTS, ["age", "job"], orient="row"))
    allowed = {
        point: {name for name, on in zip(base.vocabulary.classes, row, strict=True) if on}
        for point, row in zip(POINTS, flags, strict=True)
    }
    apart = [
        (a, b)
        for a, b in product(POINTS, POINTS)
        if len(allowed[a]) == 1 and allowed[b] and not allowed[a] & allowed[b]
    ]
    for claim, fails in {
        ModelClaim("job"): any(a[0] == b[0] for a, b in apart),
        ModelClaim("age"): any(a[1] == b[1] for a, b in apart),
        ModelClaim("age", 1, "keep"): any(a[1] == b[1] and a[0] < b[0] and "keep" in allowed[a] for a, b in apart),
        ModelClaim("age", -1, "keep"): any(a[1] == b[1] and a[0] > b[0] and "keep" in allowed[a] for a, b in apart),
    }.items():
        pair, is_proved = pair_against(base, claim)
        assert (pair is not None, is_proved) == (fails, not fails)
        assert pair is None or tuple(tuple(f.value(v) for f, v in each.items()) for each in pair[:2]) in apart


@pytest.mark.parametrize(
    ("said", "claim"),
    [
        ("The sex shouldn't make any difference.", ModelClaim("sex")),
        ("A higher income should never hurt.", ModelClaim("income", 1, "accept")),
        ("More income must not hurt the chance of being reviewed.", ModelClaim("income", 1, "review")),
        ("A lower income should never help.", ModelClaim("income", 1, "accept")),
    ],
)
def test_a_claim_is_kept_in_the_file_and_can_be_undone(loans, said, claim):
    assistant, text = Assistant(loans), loans.read_text()
    assert not assistant.say(said).refused
    assert load_base(loans).link.claims == (claim,)
    assistant.say("Undo.")
    assert loans.read_text() == text


def test_an_unclear_claim_is_refused_with_one_that_works(tmp_path):
    (path := tmp_path / "b.advice").write_text(HEAD)
    for said in ("A higher age should never hurt.", "A higher job should never hurt."):
        reply = Assistant(path).say(said)
        assert reply.refused and not Assistant(path).say(reply.text.split('"')[1]).refused


def test_firm_feedback_stands_and_the_part_that_fits_is_offered(loans):
    assistant = Assistant(loans)
    assert "firm" in assistant.say("Accept only if the history is good.").text
    reply = assistant.say("Accept if the income is over 60000.")
    assert reply.refused
    assert not assistant.say(reply.text.partition("would fit: ")[2].split("\n")[0]).refused
    assert assistant.say("The history is poor and the income is 90000. Is it accepted?").answer == "no"
    assert "success" in assistant.say("Check the postulates.").text.partition("does not promise")[0].split()

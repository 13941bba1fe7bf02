import json
import random
import subprocess
import sys
from itertools import pairwise, product

import clingo
import pytest
from oracle import random_context, random_policy

from advisee.grammar import load_policy, parse_context
from advisee.grammar.files.asp_writer import write_asp
from advisee.grammar.files.document import Document
from advisee.grammar.files.saving import save_policy
from advisee.kb.errors import AdviseeError, Contradiction
from advisee.kb.logic.rules import Literal, Rule
from advisee.kb.policy import Policy

ROBOT = """@KnowledgeBase
far :: dist(X), ?far(X) implies go;
near :: dist(X), -?far(X) implies turn(X+1);
halt :: button implies halt;
one :: go # halt;
resume :: button, key implies -halt;
"""


def holding(program):
    solver, found = clingo.Control(["--warn=none"]), []
    solver.add(program)
    solver.ground()
    solver.solve(on_model=lambda model: found.append([each.arguments[0] for each in model.symbols(shown=True)]))
    return found[-1]


def models(policy, contexts):
    for context in contexts:
        try:
            yield policy.infer(context).literals
        except Contradiction:
            yield None


@pytest.mark.parametrize("general", [False, True])
def test_clingo_gives_the_same_answers(general):
    rng = random.Random(0)
    for _ in range(80):
        policy = random_policy(rng, general=general, atoms="pqr")
        contexts = [random_context(rng, general=general, atoms="pqr") for _ in range(2)]
        for context, expected in zip(contexts, models(policy, contexts), strict=True):
            if expected is not None:
                found = holding(write_asp(policy) + "".join(f"fact({each})." for each in context))
                assert set(map(str, found)) == set(map(str, expected)), (policy.rules, policy.conflicts, context)


@pytest.mark.parametrize("suffix", [".advice", ".prudens"])
@pytest.mark.parametrize("general", [False, True])
def test_a_converted_policy_decides_alike_or_is_refused(suffix, general, tmp_path):
    rng, converted = random.Random(1), 0
    for _ in range(60):
        policy = random_policy(rng, general=general, atoms="pqr", size=5)
        try:
            save_policy(policy, file := tmp_path / f"p{suffix}")
        except AdviseeError:
            continue
        contexts = [random_context(rng, general=general, atoms="pqr") for _ in range(6)]
        assert list(models(load_policy(file), contexts)) == list(models(policy, contexts)), file.read_text()
        converted += 1
    assert converted >= 15


def test_through_english_and_back_to_plain_clingo(advisee, tmp_path):
    files = [tmp_path / name for name in ("a.prudens", "b.advice", "c.prudens", "d.lp")]
    files[0].write_text(ROBOT)
    for source, target in pairwise(files):
        assert advisee("convert", source, target, "--bind", "far=above 10").status == 0
    for facts, conclusions in {"dist(11)": "go", "dist(3)": "turn(4)", "dist(11); button; key": "go -halt"}.items():
        expected = {*facts.split("; "), *conclusions.split()}
        for file in files[:3]:
            assert (
                set(map(str, load_policy(file, {"far": "above 10"}).infer(parse_context(facts)).literals)) == expected
            )
        (tmp_path / "facts.lp").write_text("".join(f"fact({each})." for each in facts.split(";")))
        run = subprocess.run(
            [sys.executable, "-m", "clingo", files[3], tmp_path / "facts.lp", "--outf=2"], capture_output=True
        )
        answer = json.loads(run.stdout)["Call"][0]["Witnesses"][-1]["Value"]
        assert set(answer) == {f"holds({each})" for each in expected}


@pytest.mark.parametrize(("temperature", "expected"), [(17, {"heat"}), (18, set()), (-5, {"-heat"})])
def test_comparisons_in_asp(temperature, expected):
    policy = Document("`heat` if the temperature is below 17.5.\n`-heat` if the temperature is at most -5.").policy
    found = holding(write_asp(policy) + f"value(temperature,{temperature}).")
    assert {str(each) for each in found if each.name == "heat"} == expected


@pytest.mark.parametrize(
    "text", ["#script (python) import os #end.", 'a"). fact(b). %', "x\\", "one\ntwo", "not", "%*"]
)
def test_text_stays_text_in_asp(text):
    program = write_asp(Policy([Rule(text, (), Literal(text, (text,)))]))
    assert [(each.name, [part.string for part in each.arguments]) for each in holding(program)] == [
        ("atom", [text] * 2)
    ]


@pytest.mark.parametrize(
    ("source", "text", "target", "message"),
    [
        ("a.advice", "Ring unless I am busy.", "b.prudens", "unless|exception"),
        ("a.advice", "Ring.\nRing only if I am free.", "b.prudens", '"only if", which rule 2'),
        ("a.advice", "Ring if I am free; otherwise buzz.", "b.prudens", '"otherwise", which rule 1'),
        ("a.advice", "Ring if the country is US.", "b.prudens", "category .* in rule 1"),
        (
            "a.advice",
            "Ring if the wait is over 2 hours.\nBuzz if the wait is over 9 minutes.",
            "b.lp",
            "both .* rule 2",
        ),
        *(("a.advice", "Ring.\nThe sum is the fee plus the tax.", f"b.{each}", "rule 2") for each in ("lp", "prudens")),
        ("a.prudens", "@Knowledge a :: x implies p | 1; b :: y implies -p | 1;", "b.advice", "between a and b"),
        ("a.prudens", "@Knowledge a :: n(X), ?=(Y, X/2) implies m(Y);", "b.lp", "division, which rule a"),
        ("a.prudens", "@Knowledge a :: n(X), ?<(X, 5000000000) implies p;", "b.lp", "5000000000|5,000,000,000"),
        *(("a.prudens", "@Knowledge a :: n(X), ?f(X) implies p;", f"b.{each}", r"\?f") for each in ("lp", "advice")),
    ],
)
def test_what_the_target_cannot_express_is_named(source, text, target, message, tmp_path):
    (tmp_path / source).write_text(text)
    policy = load_policy(tmp_path / source, {"f": bool})
    with pytest.raises(AdviseeError, match=message):
        save_policy(policy, tmp_path / target)
    assert not (tmp_path / target).exists()


FORCES = """\
`ship` if the country is US or the country is GB.
`ship` if `urgent`.
`-ship` if the weight is over 30.
Rule 3 is locked.
`insure` if `urgent`.
`insure` only if `paid`.
`call` if the weight is over 10 and the country is not US; otherwise `write`.
By default, `-call`.
Remember that the limit is 20.
`weigh` if the weight is above the limit.
"""


def test_firm_rules_chains_and_categories_in_asp():
    policy = Document(FORCES).policy
    program, asked, seen = write_asp(policy), {"ship", "insure", "call", "write", "weigh"}, set()
    for country, weight, urgent, paid in product(
        ["us", "fr", None], [5, 15, 40, None], [True, None], [True, False, None]
    ):
        facts = [f"value({name},{value})." for name, value in (("country", country), ("weight", weight)) if value]
        facts += [
            f"fact({'-' * (not value)}{name})."
            for name, value in (("urgent", urgent), ("paid", paid))
            if value is not None
        ]
        found = {each.name: each.positive for each in holding(program + "".join(facts)) if each.name in asked}
        answers = policy.decide({"country": country, "weight": weight, "urgent": urgent, "paid": paid})
        assert found == {name: answer for name, answer in answers.items() if answer is not None}, facts
        seen.add(frozenset(found.items()))
    assert len(seen) > 15

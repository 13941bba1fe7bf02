"""Every way to decide gives the same answers."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pandas as pd
import polars as pl
import pytest
from oracle import grounded_model, random_policy

from advisee.grammar import load_policy
from advisee.grammar.files.document import Document
from advisee.kb.deciding.byte_rows import answers_at_once
from advisee.kb.deciding.together import decide_together
from advisee.kb.errors import AdviseeError
from advisee.kb.logic.rules import Literal

CELLS = {"yes": True, "no": False}


def added(frame, inputs):
    rows = frame.to_dicts() if isinstance(frame, pl.DataFrame) else frame.astype(object).to_dict("records")
    return [{name: CELLS.get(cell) for name, cell in row.items() if name not in inputs} for row in rows]


def by_tables(policy, rows):
    names = list(rows[0])
    yield [policy.decide(row) for row in rows]
    yield [answers for answers, _ in decide_together(policy, rows)]
    yield added(policy.decide(pl.DataFrame(rows), unknown=True), names)
    yield added(policy.decide(pd.DataFrame(rows), unknown=True), names)


def by_command(advisee, file, rows):
    pl.DataFrame(rows).write_csv(table := file.with_name("table.csv"))
    assert advisee("decide", file, table, "-o", table, "--unknown", "all").status == 0
    return added(pl.read_csv(table, infer_schema=False), rows[0])


def facts_of(row):
    return [Literal(name, (), value) for name, value in row.items() if value is not None]


def expected_answers(policy, form, rows):
    """The rows that keep to the declared conflicts, and what listing the arguments makes of each."""
    models = [(row, grounded_model(policy, facts_of(row))) for row in rows]
    models = [(row, model[0]) for row, model in models if model]
    for row, holding in models:
        assert policy.infer(facts_of(row)).literals == policy.solve(facts_of(row)).literals == holding
    return [row for row, _ in models], [
        {
            name: True if yes in holding else False if no in holding else None
            for name, (yes,), (no,), *_ in form.outcomes
        }
        for _, holding in models
    ]


@pytest.mark.parametrize("seed", range(3))
def test_random_policies(seed):
    rng, compared = random.Random(seed), 0
    for _ in range(30):
        policy = random_policy(rng)
        # A column for what is only concluded is the table's own label, not a fact.
        labels = {rule.head.atom for rule in policy.rules} - {
            each.atom for rule in policy.rules for part in (rule.body, *rule.exceptions) for each in part
        }
        names = [name for name in "pqrst" if Literal(name) not in labels]
        rows = [{name: rng.choice([True, False, None, None]) for name in names} for _ in range(8)]
        rows, expected = expected_answers(policy, policy.form(names), rows)
        for answers in by_tables(policy, rows) if rows and names else ():
            assert answers == expected, (policy.rules, policy.conflicts)
            compared += 1
    assert compared > 100


@pytest.mark.parametrize("seed", range(8))
def test_random_prudens_files(seed, advisee, tmp_path):
    rng = random.Random(seed)

    def literal(names):
        return rng.choice(["", "-"]) + rng.choice(names)

    rules = [f"r{i} :: {literal('abc')}, {literal('abcpq')} implies {literal('pqr')} | {i // 2};" for i in range(10)]
    (file := tmp_path / "p.prudens").write_text("\n".join(["@KnowledgeBase", *rules]))
    policy = load_policy(file)
    rows = [dict(zip("abc", values, strict=True)) for values in product([True, False, None], repeat=3)]
    rows, expected = expected_answers(policy, policy.form("abc"), rows)
    for answers in (*by_tables(policy, rows), by_command(advisee, file, rows)):
        assert answers == expected


def test_quantities_at_their_limits(advisee, tmp_path):
    (file := tmp_path / "p.advice").write_text(
        "Open the valve if the pressure is above 0.3.\n"
        "Do not open the valve if the pressure is at least 4294967296.\n"
        "Ring if the pressure is greater than the limit.\n"
    )
    rows = [{"pressure": a, "limit": b} for a, b in product([0.3, 0.1 + 0.2, 2.0**32, 2.0**32 - 1, None], [0.3, 9.0])]
    expected = [
        {"open the valve": None if not a or a <= 0.3 else a < 2**32, "ring": True if a and a > b else None}
        for a, b in (row.values() for row in rows)
    ]
    for answers in (*by_tables(load_policy(file), rows), by_command(advisee, file, rows)):
        assert answers == expected


def test_rules_with_variables_in_a_frame(tmp_path):
    (file := tmp_path / "p.prudens").write_text("@KnowledgeBase r :: temp(T), ?<(T, 18) implies heat;")
    rows = [{"temp": each} for each in (17.5, 18.0, None, -2.0)]
    for answers in by_tables(load_policy(file), rows):
        assert [each["heat"] for each in answers] == [True, None, None, True]


PHONE = "Ring if my boss calls.\nDo not ring if the volume is above 7.\nBuzz if I am busy and it is not raining.\n"


def phone_rows(count):
    rng = random.Random(0)
    return [
        {name: rng.random() < 0.6 for name in ("my boss calls", "I am busy", "raining")} | {"volume": rng.randrange(11)}
        for _ in range(count)
    ]


def test_threads_share_a_new_policy():
    rng = random.Random(1)
    rows = [dict(rng.sample(list(row.items()), rng.randint(2, 4))) for row in phone_rows(400)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(Document(PHONE).policy.decide, rows)) == list(map(Document(PHONE).policy.decide, rows))


def test_a_used_policy_pickles():
    policy, rows = Document(PHONE).policy, phone_rows(20)
    expected = list(map(policy.decide, rows))
    assert list(map(pickle.loads(pickle.dumps(policy)).decide, rows)) == expected


def test_dask_on_a_local_cluster():
    import dask.dataframe as dd
    from distributed import Client

    policy, frame = Document(PHONE).policy, pd.DataFrame(phone_rows(200))
    with Client(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None):
        found = policy.decide(dd.from_pandas(frame, npartitions=4))
        assert added(found.compute(), frame.columns) == added(policy.decide(frame), frame.columns)


def test_values_that_break_a_declared_conflict_are_refused(tmp_path):
    (file := tmp_path / "p.prudens").write_text("@KnowledgeBase r :: a implies p; s :: b implies q; c :: a # b;")
    rows = [{"a": True, "b": False}, {"a": True, "b": True}]
    for data, message in (
        (rows[1], "declared to conflict"),
        (pl.DataFrame(rows), "Row 2"),
        (pd.DataFrame(rows), "Row 2"),
    ):
        with pytest.raises(AdviseeError, match=message):
            load_policy(file).decide(data)


@pytest.mark.parametrize("seed", range(4))
def test_a_long_list_of_dicts_gets_the_answers_of_each(seed):
    rng = random.Random(seed)
    conditions = ['the zone is "north"', "the size is over 2", "the size is 1", "the box is wet", "the box is not wet"]
    heads = ["Ring", "Never ring", "Do not ring", "The fee is $3", "The fee is $4.50", "The box is late"]
    lines = [f"{rng.choice(heads)} if {rng.choice(conditions[:3])} and {rng.choice(conditions[3:])}." for _ in range(8)]
    policy = Document("\n".join([*(f"Wave if {each}." for each in conditions), *lines])).policy
    cells = {"zone": ["north", "South", "", None], "size": [1, 1.0, 2.5, "3", None], "box is wet": [True, 0, None]}
    rows = [{name: rng.choice(values) for name, values in cells.items()} for _ in range(40)]
    assert answers_at_once(policy.form(cells), rows) == list(map(policy.decide, rows))

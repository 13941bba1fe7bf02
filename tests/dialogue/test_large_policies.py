"""A large policy is read from the cache and asked in part, and neither may change an answer."""

import json
import pickle
import random
from pathlib import Path

import pytest

from advisee.dialogue import Assistant
from advisee.dialogue.replies import inquiry
from advisee.grammar import load_policy
from advisee.grammar.files import decision_tables, remembered
from advisee.grammar.files.document import Document
from advisee.kb.errors import AdviseeError

ROOT = Path(__file__).parents[2]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """Gives a function that forgets what this process has read."""
    (folder := tmp_path / "cache").mkdir()
    monkeypatch.setattr(remembered, "cache_file", lambda name: folder / name)
    monkeypatch.setattr(remembered, "_WORTH_KEEPING", -1)

    def restart():
        monkeypatch.setattr(remembered, "_read", {})
        monkeypatch.setattr(remembered, "_recalled", set())
        return sorted(folder.iterdir())

    restart()
    return restart


def whole(policy):
    return policy.rules, policy.conflicts, policy.priorities.stated, policy.wording.usage, policy.wording.given


def test_a_second_opening_reads_no_sentence(cache, tmp_path, monkeypatch):
    cases = map(json.loads, (ROOT / "tests/cases/policies.jsonl").read_text().splitlines())
    files = [tmp_path / f"{place}.advice" for place in range(remembered._KEPT_FILES)]
    for file, case in zip(files, cases, strict=False):
        file.write_text("\n".join(case["policy"]) if isinstance(case["policy"], list) else case["policy"])
    first = [whole(load_policy(each)) for each in files]
    cache()
    monkeypatch.setattr(remembered, "read_paragraph", lambda text: () if text[:1] in "#" else pytest.fail(text))
    assert [whole(load_policy(each)) for each in files] == first


@pytest.mark.parametrize("damage", ["cut", "changed", "code"])
def test_a_damaged_cache_is_ignored(cache, tmp_path, damage):
    (file := tmp_path / "p.advice").write_text("Ring if the weight is over 77 kg.\n")
    first, (kept,) = whole(load_policy(file)), cache()

    class Code:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    content, code = kept.read_bytes(), pickle.dumps(Code())
    forms = {
        "cut": content[:99],
        "changed": content.replace(b"K\x4d", b"K\x4e"),
        "code": remembered._checksum(code) + code,
    }
    assert forms[damage] != content
    kept.write_bytes(forms[damage])
    assert whole(load_policy(file)) == first
    assert not (tmp_path / "ran").exists()


def test_a_question_put_to_part_of_a_policy_gets_the_same_reply(monkeypatch):
    cases = [json.loads(each) for each in (ROOT / "tests/cases/english.jsonl").read_text().splitlines()]

    def replies():
        for case in cases:
            assistant = Assistant()
            yield [assistant.say(each).text for each in (*case["say"], case["ask"], "Why?")]

    expected = list(replies())
    monkeypatch.setattr(inquiry, "_FEW_RULES", 0)
    assert list(replies()) == expected


def test_cells_that_differ_only_in_their_figures_are_read_as_the_grammar_would(cache, monkeypatch):
    rng = random.Random(0)
    forms = ["{}-{}", "between {} and {}", "up to {} kg", "over ${}", "{} or more", "not {}", "{} or {}", "{}%", "{}"]
    results = ["${}", "{}% of the price", "${} plus ${} per kg of the load", "the price divided by {}", "tier {}"]

    def cell(form):
        return form.format(
            *sorted(rng.sample([1, 2, 3.5, 9, 12, 17, 60, 1999, 2024, 12_000.25], 2), reverse=rng.random() < 0.03)
        )

    def read(text):
        cache()
        try:
            return whole(Document(text).policy)
        except AdviseeError as error:
            return str(error)

    tables = [
        f"The fee is given by this table:\n| {name} | fee |\n"
        + "".join(f"| {cell(form)} | {cell(result)} |\n" for _ in range(12))
        for form, result in zip(forms, results * 2, strict=False)
        for name in ("size", "time", "year", "weight (kg)")
    ]
    quick = list(map(read, tables))
    assert sum(not isinstance(each, str) for each in quick) > 25
    monkeypatch.setattr(decision_tables, "_FEW_CELLS", 99)
    assert list(map(read, tables)) == quick

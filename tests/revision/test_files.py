"""The file of a base: what is written reads back the same, and the user's own lines stay."""

import pickle
import random
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest

from advisee.grammar.bases import (
    Words,
    base_text,
    is_base,
    load_base,
    parse_base,
    parse_feedback,
    parse_formula,
    save_base,
)
from advisee.kb.errors import AdviseeError
from advisee.kb.revision import Base, ClassRule, Feature, Vocabulary, all_of, any_of, features_of
from advisee.kb.revision.sat import equivalent

ODD = [
    *("or", "not", "a", "A", "a or b", "b", "not b", "<=50K", ">50K", "2", "4", "more", "5more", "1,200", "300", "-1"),
    *(
        'say "hi"',
        "back\\slash",
        "x # y",
        "line\nbreak",
        "St.",
        "the size",
        "size",
        "it's",
        "ünï",
        "Self-emp",
        "self emp",
    ),
    *("is", "one", "none", "over", "missing", "group 1", "table", "case", "label", "has car", "age (years)", "age"),
    *("x.y", "0.5", "?", " padded", "data", "use", "any", "exactly", "while", "also", "no", "=>", "not_recom", "was"),
]


def random_formula(rng, features, depth):
    if depth == 0 or rng.random() < 0.2:
        feature = rng.choice(features)
        if not feature.numeric:
            return feature.is_(*rng.sample(feature.values, rng.randint(1, 2)))
        number = rng.choice([0, 1, 5, -2.5, 0.1 + 0.2, 1e-9, 1e22, rng.random()])
        return rng.choice([feature.over, feature.under, feature.at_least, feature.at_most])(number)
    formula = rng.choice([all_of, any_of])(random_formula(rng, features, depth - 1) for _ in range(rng.randint(2, 3)))
    return ~formula if rng.random() < 0.3 else formula


@pytest.mark.parametrize("seed", range(40))
def test_odd_names_and_exact_thresholds_read_back(seed):
    rng = random.Random(seed)
    names = rng.sample(ODD, 6)
    features = [Feature.of(name, rng.sample(ODD, rng.randint(2, 8))) for name in names[:3]]
    features += [Feature.number(names[3]), Feature.number(names[4], whole=True, missing=True)]
    features += [Feature.number(names[5], -1, 7.5)]
    vocabulary = Vocabulary(features, rng.sample(ODD, 5), {names[0]})
    rules = [
        ClassRule(
            random_formula(rng, features, rng.choice([0, 1, 2, 2, 5])),
            frozenset(rng.sample(vocabulary.classes, rng.randint(0, 5))),
            rng.choice(["explanation", "feedback"]),
            tuple(rng.sample(ODD, rng.randint(0, 2))),
            rng.random() < 0.5,
            rng.choice([None, rng.random()]),
        )
        for _ in range(6)
    ]
    base = Base(vocabulary, tuple(rules))
    text = base_text(base)
    again = parse_base(text)
    assert again.vocabulary == vocabulary
    for rule, read in zip(base.rules, again.rules, strict=True):
        assert equivalent(rule.body, read.body)
        assert replace(read, body=rule.body) == rule
    assert base_text(again) == text
    assert is_base(text)


OWN = """# my notes
the colour is one of red, green or blue
The class is one of keep, sell.

if red then sell  # from the meeting
if green then keep # doubtful
Keep if the colour is blue.
"""


def test_saving_keeps_own_lines_comments_and_numbers():
    base = parse_base(OWN)
    assert base_text(base) == "# Advisee base, format 2\n" + OWN
    text = base_text(replace(base, rules=base.rules[::2]))
    assert text.endswith("# from the meeting\n# doubtful\nRule 2 was dropped.\nKeep if the colour is blue.\n")
    assert [rule.number for rule in parse_base(text).rules] == [1, 3]


def test_a_group_goes_with_its_last_mention_but_an_unused_one_stays():
    base = parse_base(OWN + "Group 1 is where red.\nGroup 2 is where blue.\nSell if the case is in group 2.\n")
    text = base_text(replace(base, rules=base.rules[:3]))
    assert "Group 1 is where red." in text
    assert "Group 2" not in text


def test_the_number_of_a_dropped_rule_is_not_used_again():
    base = parse_base(OWN)
    base = parse_base(base_text(replace(base, rules=base.rules[:1])))
    assert base.with_rules([parse_feedback("if blue then sell", base)]).rules[-1].number == 4


def test_a_base_built_from_a_frame_saves_its_table_and_finds_it_from_elsewhere(tmp_path):
    frame = pl.DataFrame(
        {"age": [20, None, 61], "job": ["a, b", "or", None], "x": [0.1, -0.0, 1e-7], "class": [1, 2, 1]}
    )
    base = Base(Vocabulary(features_of(frame), [1, 2])).with_data(frame)
    save_base(base, tmp_path / "a.advice")
    (tmp_path / "sub").mkdir()
    save_base(load_base(tmp_path / "a.advice"), tmp_path / "sub" / "b.advice")
    assert 'The data is in "../a.data.csv".' in (tmp_path / "sub" / "b.advice").read_text()
    for each in (load_base(tmp_path / "sub" / "b.advice"), pickle.loads(pickle.dumps(base))):
        assert each.table is base.table
        assert each.decide(frame).to_list() == ["1", "2", "1"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("If the colour is gren then sell.", 'b.advice:3:18: "gren" is not a value of the colour'),
        ("Rule 1: sell if red\nRule 1: keep if green", "Line 3 already gives rule 1"),
        ("The colour is one of red, pink.", "Line 1 already gives the feature colour"),
        ("The color is sensitive.", 'The nearest is "colour"'),
        ('The data is in "none.csv".', "Cannot read"),
        ("Use setting s4.", "not a setting or operator"),
        ("Retrain past a drift of 10.", "share from 0 to 1"),
        ("Rule 2 (protectd): sell if red", 'The nearest is "protected"'),
        ("If the case is in group 7 then sell.", "no such group"),
        ("# Advisee base, format 3", "newer than this Advisee"),
    ],
)
def test_faults_name_their_line_and_cause(tmp_path, lines, message):
    path = tmp_path / "b.advice"
    path.write_text(f"The colour is one of red, green.\nThe class is one of keep, sell.\n{lines}\n")
    with pytest.raises(AdviseeError) as error:
        load_base(path)
    assert message in str(error.value)


def test_a_file_of_format_1_still_reads_and_is_written_back_as_it_was():
    path = Path(__file__).with_name("format-1.advice")
    base = load_base(path)
    assert base_text(base, path) == path.read_text().replace("format 1", "format 2")
    assert (base.options.setting, base.options.tau, base.options.retrain_at) == ("s2", 0.9, 0.25)
    assert [(rule.number, rule.kind, rule.protected) for rule in base.rules] == [
        *((1, "explanation", True), (3, "explanation", False), (4, "feedback", False), (5, "data", False))
    ]
    assert (base.rules[2].backers, base.proposals[0].backers, base.drift) == (("Ann", "Bob"), ("Cy",), 0.5)


def test_cells_as_people_type_them_and_values_that_the_base_lacks():
    base = parse_base(
        "The colour is one of red, green.\nThe age is a number or missing.\nThe class is one of keep, sell.\n"
        "sell if red and age is missing\nkeep if age is over 1000"
    )
    frame = pl.DataFrame({"Colour": [" RED", "red", "green", "gren"], "AGE": ["NA", None, "1,200.5", "2000"]})
    assert base.decide(frame, strict=False).to_list() == ["sell", "sell", "keep", None]
    with pytest.raises(AdviseeError, match=r'Row 4.*The nearest is "green"'):
        base.decide(frame)


def test_a_policy_is_not_a_base():
    assert not is_base("If the class is cancelled then stay home.\n# The class is one of a, b.\n")


@pytest.mark.parametrize("seed", range(40))
def test_a_stored_line_means_what_the_reader_of_policies_makes_of_it(seed):
    rng = random.Random(seed)
    names = rng.sample(ODD, 4)
    features = [Feature.of(name, rng.sample(ODD, rng.randint(2, 5))) for name in names[:2]]
    features += [Feature.number(names[2]), Feature.number(names[3], missing=True)]
    base = Base(Vocabulary(features, ["keep", "sell", "scrap"]))
    for _ in range(5):
        rule = ClassRule(random_formula(rng, features, 2), rng.sample(base.vocabulary.classes, rng.randint(1, 2)))
        line = Words(base.vocabulary).rule(rule)
        read = parse_feedback(f"When {line[3:]}" if line.startswith("If") else line, base)
        assert equivalent(read.body, rule.body) and read.head == rule.head, line


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        ("sell if red and age over 3 or green", "the colour is green or (the colour is red and the age is over 3)"),
        ("sell if age < 1 or red, and age > 3", "the age is under 1 or (the colour is red and the age is over 3)"),
        ("never keep if age is not over 3", "the age is at most 3 or missing"),
        ("if age != 3 => sell", "the age is not 3"),
        ("sell it because age is over 3 kg and under 5 g", "the age is over 3 and under 5"),
        ("if it isn't red or age does not exceed 3 class = sell", "the colour is not red or the age is at most 3"),
        ("sell if colour = red or not green and the age is 2", "the colour is not green and the age is 2"),
        ("sell if the colour is not red and not green or red", "the colour is red or blue"),
        ("sell if it isn't red but red or green", "the colour is not red"),
        ("sell if the age is 2, it isn't red and not green", "the age is 2 and the colour is blue"),
    ],
)
def test_a_loose_line_of_format_1_keeps_its_meaning(line, meaning):
    head = "The colour is one of red, green, blue.\nThe age is a number or missing.\nThe class is one of keep, sell.\n"
    base = parse_base(f"# Advisee base, format 1\n{head}{line}\n")
    for (rule,) in (base.rules, parse_base(base_text(base)).rules):
        assert equivalent(rule.body, parse_formula(meaning, base))
        assert (rule.head, rule.protected) == ({"sell"}, False)


def test_a_file_with_a_model_dates_and_sums_keeps_its_meaning():
    path = Path(__file__).parents[1] / "formats" / "base-2-model.advice"
    base = load_base(path)
    assert base_text(replace(base, source=None), path) == path.read_text()
    assert base.link == (
        path.with_name("loans.skops"),
        (("start", True),),
        (("sex", 0, None), ("income", 1, "approved")),
    )
    rows = {"debt": [5, 4, 5], "income": [10, 10, None], "start": ["2024-03-02", "1 March 2024", "2024-03-02"]}
    assert base.decide(pl.DataFrame(rows | {"sex": ["male"] * 3})).to_list() == ["rejected", None, "approved"]


def test_a_rule_of_format_1_with_no_reading_is_set_aside_and_a_typo_is_still_an_error():
    head = "# Advisee base, format 1\nThe size is one of small, large.\nThe married is one of yes, no.\n"
    head += "The class is one of keep, sell.\n"
    loose = "if married, it is large or not large this car should not be kept"
    with pytest.warns(UserWarning, match="Line 5 of the base is set aside"):
        base = parse_base(f"{head}{loose}\nkeep if small\n")
    assert f"# Set aside: {loose}\n" in base_text(base)
    assert [rule.number for rule in base.rules] == [rule.number for rule in parse_base(base_text(base)).rules] == [2]
    for typo in ("sell if married and the size is lrage", "sell if married and the szie is large", "sell if"):
        with pytest.raises(AdviseeError):
            parse_base(head + typo)

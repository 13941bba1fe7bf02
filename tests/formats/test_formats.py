"""Files written by earlier versions keep their meaning. The samples beside this file are never rewritten."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from advisee.dialogue import Assistant, open_store
from advisee.dialogue.serving.decisions import GivenCase, Order, decide, explain
from advisee.grammar import load_policy
from advisee.grammar.bases import load_base, parse_base
from advisee.kb.errors import NotUnderstood


@pytest.fixture
def sample(tmp_path):
    for name in ("format-1.advice", "format-1.advice.journal"):
        shutil.copy(Path(__file__).with_name(name), tmp_path)
    return tmp_path / "format-1.advice"


@pytest.mark.parametrize(
    ("said", "answer"),
    [
        ("I am in a meeting. Should you ring?", "no"),
        ("My boss calls. I am in a meeting. Should you ring?", "yes"),  # The priority.
        ("Sam calls. Should you ring?", "yes"),  # The standing fact.
        ("Sam calls. It is 11 pm. Should you ring?", "no"),  # The lock.
        ("Sam calls. I am asleep. Should you ring?", "no"),  # The conflict.
        ("It is dark. Should you flash?", "unknown"),  # The forgotten rule.
    ],
)
def test_a_policy_of_format_1_means_the_same(sample, said, answer):
    assert Assistant(sample).say(said).answer == answer


def test_its_check_and_its_numbering_still_hold(sample):
    assistant = Assistant(sample)
    assert assistant.say("Unlock rule 3.").refused
    assert assistant.say("Beep if it is dark.").text.startswith("Rule 8:")


def test_a_journal_of_format_1_explains_each_decision_as_it_was_made(sample):
    assistant = Assistant(sample)
    assert "so I should not ring, by rule 2" in assistant.say("Explain decision 1.").text
    assert "rule 1 beats it: you ranked it higher" in assistant.say("Explain decision 2.").text
    assert "is eligible, by rule 6" in assistant.say("Explain decision 3.").text
    assert "sample: Lock rule 3." in assistant.say("List the history.").text


def test_its_changes_can_be_undone(sample):
    assert Assistant(sample, who="sample").say("Undo.").text == 'I have taken back: "Keep that check."'
    assert "Check that" not in sample.read_text()


def test_a_line_of_format_1_that_has_no_reading_is_kept_and_named(sample):
    sample.write_text(sample.read_text() + "8. Forgt rule 2.\n9. Never beep if I am asleep.\nThe volume is 3.\n")
    assistant = Assistant(sample)
    notice = assistant.say("Hum if it is dark.").text
    assert '"8. Forgt rule 2.", is set aside' in notice and '"9. Never beep if I am asleep.", is now firm' in notice
    saved = sample.read_text()
    assert saved.startswith("# Advisee policy, format 2\n") and "8. Set aside: Forgt rule 2.\n" in saved
    assert "Remember that the volume is 3." in saved
    assert "format 1" not in Assistant(sample).say("List the rules.").text
    assert "so I should not ring, by rule 2" in assistant.say("Explain decision 1.").text


def test_without_a_format_line_such_a_line_is_an_error(advisee, tmp_path):
    (path := tmp_path / "plain.advice").write_text("1. Ring if my boss calls.\n2. Forgt rule 1.\n")
    status, _, err = advisee("check", path)
    assert status == 2 and "plain.advice:2" in err


@pytest.mark.parametrize(
    ("said", "outcome"),
    [
        ("The weight is 1 kg. The country is US. What is the fee?", 5),
        ("The weight is 3 kg. The country is IE. The price is $900. The customer is a member. What is the fee?", 9),
        ("What is the cap?", 50),
        ("The order is paid. The order is packed. The order is fragile. Should you ship the order?", "yes"),
        ("The order is paid. Should you send the order?", "no"),
    ],
)
def test_a_policy_of_format_2_means_the_same(said, outcome):
    reply = Assistant(open_store(Path(__file__).with_name("format-2.advice"), detached=True)).say(said)
    assert (reply.answer or reply.value) == outcome


def test_a_later_policy_is_refused(advisee, sample):
    sample.write_text(text := sample.read_text().replace("format 1", "format 3"))
    status, _, err = advisee("chat", sample)
    assert (status, sample.read_text()) == (2, text)
    assert "format 3, from a later Advisee" in err


def test_a_later_journal_is_left_alone(sample):
    journal = Path(f"{sample}.journal")
    with closing(sqlite3.connect(journal)) as database:
        database.execute("PRAGMA user_version = 3")
    before = sample.read_bytes(), journal.read_bytes()
    reply = Assistant(sample).say("Beep if it is dark.")
    assert reply.refused and "format 3, from a later Advisee" in reply.text
    assert (sample.read_bytes(), journal.read_bytes()) == before


@pytest.mark.parametrize("name", ["base-1.advice", "base-2.advice"])
def test_a_bases_journal_keeps_its_past_when_the_table_is_edited(tmp_path, name):
    for each in (name, f"{name}.journal", "base.csv"):
        shutil.copy(Path(__file__).with_name(each), tmp_path)
    store = open_store(tmp_path / name)
    assert explain(store, 1).outcome == ["The class is keep."]
    assert store.last_change().words == "If the colour is red and the size is large then the class is sell."
    if name == "base-1.advice":  # Its first new entry moves it to format 2.
        decide(store, [Order([GivenCase({"colour": "blue"})], None)], 30)
    store.journal.close()
    (tmp_path / "base.csv").write_text("colour,size,class\nred,small,sell\n")
    store = open_store(tmp_path / name)
    assert explain(store, 1).outcome == ["The class is keep."]
    assert [each.id for each in store.journal.decisions()] == [2, 1]
    store.undo("sample")
    assert "Rule 1" not in (tmp_path / name).read_text()


@pytest.mark.parametrize("name", ["grouping-1.advice", "grouping-2.advice"])
def test_a_base_keeps_its_meaning_and_is_saved_in_format_2(tmp_path, name):
    path = Path(shutil.copy(Path(__file__).with_name(name), tmp_path))
    base = load_base(path)
    colour, size, term = base.vocabulary.features
    red, small = colour.is_("red"), size.is_("small")
    bodies = [
        (red & small) | term.over(60000),
        ~red & term.at_least(2) & term.at_most(6),
        (~red & ~small) | term.under(0),
    ]
    assert [rule.body for rule in base.rules[:3]] == bodies
    assert not Assistant(path).say("Use setting s2.").refused
    assert path.read_text().startswith("# Advisee base, format 2\n")
    assert load_base(path).rules == base.rules
    assert "# A note." in path.read_text() and "keep if green and small" in path.read_text()


def test_a_base_without_a_format_line_is_of_the_newest_but_its_past_is_not(tmp_path):
    text = Path(__file__).with_name("grouping-1.advice").read_text().partition("\n")[2]
    with pytest.raises(NotUnderstood, match="more than one way"):
        parse_base(text)
    store = open_store(tmp_path / "base.advice")
    assert store.at(store.journal.add_version(text, None)).rules == parse_base(text, assumed=1).rules


def test_a_policy_in_the_journal_opens_without_a_format_line(tmp_path):
    store = open_store(tmp_path / "policy.advice")
    past = store.at(store.journal.add_version("1. Ring if it is dark.\n2. Forgt rule 2.\n3. Ring if if.\n", None))
    assert past.pieces[1].text == "Ring if it is dark." and past.notes


@pytest.mark.parametrize("lost", [1, 100, 4096, 5000])
def test_a_journal_that_was_cut_short_is_named(sample, lost):
    journal = Path(f"{sample}.journal")
    journal.write_bytes(cut := journal.read_bytes()[:-lost])
    for sentence in ("Explain decision 1.", "List the history.", "List the decisions.", "Undo.", "Beep."):
        reply = Assistant(sample).say(sentence)
        assert reply.refused and "move it away" in reply.text
    assert Assistant(sample).say("Sam calls. Should you ring?").answer == "yes"
    assert journal.read_bytes() == cut


@pytest.mark.parametrize("damage", ["version SET middle = x'00'", "version SET parent = id", "decision SET time = ''"])
def test_a_damaged_record_is_named(sample, damage):
    with closing(sqlite3.connect(f"{sample}.journal")) as database, database:
        database.execute(f"UPDATE {damage}")
    assert "a record in it is damaged" in Assistant(sample).say("Explain decision 1.").text


def test_private_decisions_stay_private_and_saved_examples_pass(tmp_path):
    for path in Path(__file__).parent.glob("private.*"):
        shutil.copy(path, tmp_path)
    owner, other = (Assistant(tmp_path / "private.advice", who=name) for name in ("first", "second"))
    assert ["$200" in each.say("List the decisions.").text for each in (owner, other)] == [True, False]
    assert "the fee is" in other.say("Explain decision 2.").text.lower()
    assert other.say("Run the examples.").text == "Example 1 passes: A member\nThe example passes."


def test_unnumbered_lines_of_format_1_stay_rules_or_facts(tmp_path):
    lines = [
        "Entry is free for members.",
        "Everyone is asleep.",
        "You live abroad.",
        "The tub would be warm.",
        "Ring if it rains.",
    ]
    (path := tmp_path / "home.advice").write_text("\n".join(["# Advisee policy, format 1", *lines, ""]))
    assistant = Assistant(path)
    assert assistant.say("Is entry free for members?").answer == "yes"
    assert assistant.say("Is Al asleep?").text == "Yes, Al is asleep (rule 1)."
    assert assistant.say("It rains. Should you ring?").text.endswith("(rule 3).")


@pytest.mark.parametrize(
    ("line", "question"),
    [
        ("A lorry stops.", "Does Bo stop?"),
        ("A lorry is loaded.", "Is Bo loaded?"),
        ("A lorry is parked.", "Is Bo parked?"),
        ("Lorries are locked.", "Is Bo locked?"),
        ("No lorry is open.", "Is it true that Bo is not open?"),
    ],
)
def test_an_event_of_a_kind_stays_a_rule_in_format_1(tmp_path, line, question):
    (path := tmp_path / "yard.advice").write_text(f"# Advisee policy, format 1\n{line}\n")
    assert Assistant(path).say(f"Bo is a lorry. {question}").answer == "yes"


@pytest.mark.parametrize("line", ["A lorry is for sale.", "The cab of a lorry is heavy."])
def test_a_fact_about_one_of_a_kind_stays_a_fact_in_format_1(tmp_path, line):
    (path := tmp_path / "yard.advice").write_text(f"# Advisee policy, format 1\n{line}\n")
    assert "1. " not in Assistant(path).say("List the rules.").text


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("Ring if the level drops 5 cm.", "by how much"),
        ("Ring if the weight is over 5 lb 8 oz.", "two units"),
        ("A fee applies if it rains.", "is now about one thing"),
        ("Ring if the key cannot be found.", "what can be done"),
        ("Ring if the buyer and the payer differ.", "to each other"),
        ("Ring if the form has no date or signature.", "denies all of its list"),
        ("Ring if it is not yet 5 pm.", "before that time"),
        ("Wash and dry the tray if it is dirty.", "both verbs"),
        ("Owners of dogs that are loud must pay.", "the noun just before it"),
        ("Do not enter the site without a helmet.", "one who lacks that"),
        ("Ring if the load stays above 90% for five minutes.", "how long"),
        ("Ring if it will rain.", "about the future"),
        ("Ring if the kitchen or bathroom window is open.", "share a word"),
        ("Empty the skip if it is more than half full.", "a percentage"),
        ("Tell the customer when the order will arrive.", "what is told"),
        ("You can leave school when you are 16.", "that age as a limit"),
        ("Water the lawn if it hasn't rained for three days.", "how long"),
        ("The maximum fee is $50.", "changes that value"),
        ("The shop is open if it is day.\n2. The shop is closed if it rains.", "the opposite"),
    ],
)
def test_a_line_of_format_1_with_another_meaning_is_named(tmp_path, line, note):
    (path := tmp_path / "old.advice").write_text(f"# Advisee policy, format 1\n1. {line}\n")
    with pytest.warns(UserWarning, match=note):
        load_policy(path)


def test_facts_of_format_1_that_are_now_advice_are_named(tmp_path):
    (path := tmp_path / "old.advice").write_text("# Advisee policy, format 1\nThe clerk signs orders over $500.\n")
    with pytest.warns(UserWarning, match="is now advice"):
        load_policy(path)


def test_a_stored_need_stays_a_fact(tmp_path):
    (path := tmp_path / "old.advice").write_text("# Advisee policy, format 1\nYou need a passport to apply.\n")
    assert "I need a passport to apply" in Assistant(path).say("List the facts.").text

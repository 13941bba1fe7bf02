import re
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from advisee.dialogue.descriptions import ModelDialogue
from advisee.explain.description import Describer, Domain, save_rules
from advisee.explain.selection import load_learner
from advisee.grammar.bases import load_base
from advisee.grammar.descriptions import ModelWord
from advisee.grammar.descriptions.reading import Reader
from advisee.kb.errors import AdviseeError

QUESTION = "When is the braking at least 0.5?"


@pytest.fixture
def dialogue(brake):
    return ModelDialogue(brake)


def size(description):
    return sum(len(line.terms) for line in description.lines)


def test_a_first_answer_is_short_and_complete(dialogue):
    text = dialogue.say(QUESTION).text
    assert len(text.splitlines()) <= 7
    for part in ("proved yes", "proved no", "undecided", "so if", "so only if", "coverage", "precision", "for example"):
        assert part in text


def test_more_abstract_shortens_and_going_back_restores(dialogue):
    first, before = dialogue.say(QUESTION), dialogue.description
    assert dialogue.say("More abstract.") != first
    assert size(dialogue.description) < size(before)
    assert dialogue.say("Go back.") == first
    assert dialogue.say("Go back.").refused


def test_insisting_on_detail_leads_to_numbers(dialogue):
    for sentence in (QUESTION, "less abstract", "less abstract"):
        dialogue.say(sentence)
    assert any(term.numeric for line in dialogue.description.lines for term in line.terms)


def test_an_old_answer_is_worked_out_again_once_it_has_made_room(dialogue, monkeypatch):
    monkeypatch.setattr("advisee.explain.selection.conversation.KEPT_BOXES", 10)
    first = dialogue.say(QUESTION)
    dialogue.say("more abstract")
    assert dialogue.say("go to answer 1") == first


@pytest.mark.parametrize(
    ("target", "pattern"), [("low", r"\blow\b"), ("the speed", "speed|in town"), ("in town", "town")]
)
def test_a_ban_outlasts_operators_and_questions(dialogue, target, pattern):
    def uses():
        return any(re.search(pattern, line.text) for line in dialogue.description.lines)

    dialogue.say(QUESTION)
    assert uses()
    for sentence in (f"ban {target}", "less abstract", "use operator start", QUESTION):
        assert not dialogue.say(sentence).refused
        assert not uses()
    dialogue.say(f"allow {target}")
    assert uses()


def test_a_new_predicate_is_understood_and_used(dialogue):
    assert not dialogue.say('"Tailgating" means the speed is above 80 and the distance is below 55.').refused
    assert "it is Tailgating" in dialogue.say("When is the braking above 0.3?").text
    assert dialogue.say("What does it do when tailgating?").text.startswith("It is Tailgating in 13%")
    assert dialogue.say("low means the speed is 3").refused


def test_an_operator_can_be_chosen_by_name_or_number(dialogue):
    dialogue.say(QUESTION)
    dialogue.say("use operator fewer lines and use numbers")
    assert (dialogue.description.settings.lines, dialogue.description.settings.wording) == (3, "numbers")
    dialogue.say("use operator 1")
    assert dialogue.say("show history").text == "1. start\n2. use numbers, fewer lines\n3. blank (this one)"
    assert 'Did you mean "halve epsilon"' in dialogue.say("use operator half epsilon").text


def test_undo_and_redo_reach_answers_bans_and_definitions(dialogue):
    first = dialogue.say(QUESTION).text
    for sentence in ("more abstract", "ban the speed", '"fast" means the speed is 80 or more.'):
        dialogue.say(sentence)
    assert dialogue.say("Undo.").text == 'I have taken back: ""fast" means the speed is 80 or more."'
    assert dialogue.say("What happens when fast?").refused
    dialogue.say("Undo. Undo.")
    assert dialogue.description.text == first
    assert not dialogue.say("Redo. Redo. Redo. What happens when fast?").refused


def test_a_line_is_taken_whole_or_not_at_all(dialogue):
    assert dialogue.say('"Slow" means the speed is under 9. When is the mood high?').refused
    assert dialogue.say("What happens when slow?").refused


def test_a_typo_in_a_request_is_offered_back(dialogue):
    first = dialogue.say(QUESTION)
    assert 'Did you mean "More abstract."?' in dialogue.say("more abstrct").text
    assert dialogue.say("Yes.") != first and dialogue.say("go back") == first


def test_files_are_written_only_where_allowed(dialogue, tmp_path):
    dialogue.say(QUESTION)
    assert dialogue.say(f"plot to {tmp_path}/regions.png").refused
    assert not list(tmp_path.iterdir())


def test_requests_are_remembered_with_the_rewards_of_table_2(brake, tmp_path):
    dialogue = ModelDialogue(brake, memory=tmp_path / "memory.sqlite")
    for sentence in (QUESTION, "more abstract", "more abstract", "less abstract", "go back", "less abstract", "thanks"):
        dialogue.say(sentence)
    history = load_learner(memory=tmp_path / "memory.sqlite").history
    own = slice(load_learner().history.count, None)
    # Asking again fails, turning round or leaving succeeds, and going back says nothing.
    steps = list(zip(history.more[own].tolist(), history.rewards[own].tolist(), strict=True))
    assert steps[0] == (True, -1)
    assert [more for more, reward in steps if reward > 0] == [True, False]


def test_saved_rules_agree_with_the_classifier(estimators, tmp_path):
    from advisee.kb.revision import all_of

    model, path = estimators["tree classifier"], tmp_path / "rules.advice"
    describer = Describer(model, Domain({"length": (-2, 2), "width": (-2, 2), "depth": (-2, 2)}))
    questions = ("When is the class keep?", "When is the class not sell and the width high?")
    counts = [save_rules(describer.ask(question), path) for question in (*questions, questions[0])]
    base = load_base(path)
    assert counts[0] and counts[1] and not counts[2]
    assert len(base.rules) == sum(counts) and base.is_consistent()
    points, covered = np.random.default_rng(0).uniform(-2, 2, (100, 3)), 0
    for point, label in zip(points.tolist(), model.predict(points), strict=True):
        here = all_of([feature.is_(value) for feature, value in zip(base.vocabulary.features, point, strict=True)])
        heads = [rule.head for rule in base.rules if rule.overlaps(here)]
        covered += bool(heads)
        assert all(label in head for head in heads)
    assert covered > 30


def test_rules_for_another_question_or_from_a_sample_are_not_saved(brake, tmp_path):
    path = tmp_path / "rules.advice"
    save_rules(brake.ask(QUESTION), path)
    before = path.read_text()
    for question in ("When is the braking low?", "When is the braking usually at least 0.5?"):
        with pytest.raises(AdviseeError):
            save_rules(brake.ask(question), path)
    assert path.read_text() == before


def test_inputs_in_another_order_than_in_training_are_refused():
    from sklearn.linear_model import LinearRegression

    frame = pl.DataFrame({"age": [1.0, 2, 4], "debt": [3.0, 1, 2]})
    model = LinearRegression().fit(frame, [1, 2, 3])
    with pytest.raises(AdviseeError, match="order: age, debt"):
        Describer(model, Domain({"debt": (0, 1), "age": (0, 1)}))
    assert Describer(model, table=frame.select("debt", "age", price=1)).vocabulary.names == ["age", "debt", "price"]


@pytest.mark.parametrize(
    ("question", "half"), [("When does it brake?", "upper"), ("when will the model not brake", "lower")]
)
def test_a_verb_asks_about_the_variable_that_is_named_after_it(question, half):
    found = Reader(["speed", "braking"], ["high"]).sentence(question)
    assert found.condition == ModelWord("braking", f"in the {half} half")


def test_words_bans_and_answers_survive_a_restart(brake, tmp_path):
    def restarted():
        restore()
        return ModelDialogue(brake, notes=path)

    path, restore = tmp_path / "brake.notes", brake.vocabulary.checkpoint()
    first = restarted()
    first.say('"racing" means the speed is over 100. Ban the wetness.')
    answer = first.say("What does it do when racing?").text
    first.say("Ban low.")
    first.say("Go back.")
    first.close()
    assert path.read_text().splitlines()[1:] == ['"racing" means the speed is over 100.', "Ban the wetness."]

    second = restarted()
    assert second.say("Explain decision 1.").text.endswith(answer)
    assert all(words in second.say("Show history.").text for words in ("Ban the wetness.", "when racing?"))
    assert "wetness is" not in second.say(QUESTION).text and not second.say("What does it do when racing?").refused

    third = restarted()
    assert [third.say("Undo.").text for _ in range(3)][-1].endswith('Ban the wetness."')
    assert third.say("What does it do when racing?").refused and not path.read_text()
    third.say("Redo.")
    assert not restarted().say("What does it do when racing?").refused
    restore()


def test_notes_keep_a_hand_edit_and_replace_no_other_file(brake, tmp_path):
    restore = brake.vocabulary.checkpoint()
    shutil.copy(Path(__file__).parents[1] / "formats" / "model-1.notes", path := tmp_path / "brake.notes")
    dialogue = ModelDialogue(brake, notes=path)
    path.write_text(path.read_text() + '# Mine.\n"crawling" means the speed is below 10.\n')
    assert "speed is below 10" in dialogue.say('"odd" means it is crawling or racing. Show words.').text
    assert "# Mine." in path.read_text()
    restore()
    path.write_text("Ring if my boss calls.\n")
    with pytest.raises(AdviseeError, match="holds no notes"):
        ModelDialogue(brake, notes=path)

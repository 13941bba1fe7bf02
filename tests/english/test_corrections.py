"""Advice and facts that take the place of earlier ones, or that could be taken two ways."""

from asking import answers

from advisee.dialogue import Assistant


def test_a_bare_instead_is_offered_with_what_it_rules_out():
    assistant = Assistant()
    assistant.say("Approve small claims.")
    assert "Do not approve" in assistant.say("Escalate late claims instead.").text
    assistant.say("Yes.")
    assert assistant.say("C1 is a small claim. C1 is late. Should you approve C1?").answer == "no"


def test_instead_goes_against_the_answer_just_given():
    assistant = Assistant()
    assistant.say("Send a letter if the order is late. Ring if it rains. The order is late. Should you send a letter?")
    assert "Do not send a letter" in assistant.say("No, send a text instead.").text


def test_instead_needs_no_more_words_where_the_actions_conflict():
    assistant = Assistant()
    assistant.say("Approve the claim.")
    assert assistant.say("If it is late, reject it instead.").text.startswith("Rule 2: Reject the claim if the claim")


def test_a_pronoun_keeps_the_spelling_of_an_earlier_sentence():
    assistant = Assistant()
    assistant.say("Tom is late.")
    assert assistant.say("If he is rude, fire him.").text.startswith("Rule 1: Fire Tom if Tom is rude.")


def test_an_exemption_lifts_the_duty():
    advice = "Visitors must pay the fee. Children are exempt from the fee."
    asked = (f"Tom is a visitor. {each}Must Tom pay the fee?" for each in ("", "Tom is a child. "))
    assert answers(advice, *asked) == ["yes", "no"]


def test_a_category_that_is_set_has_that_value():
    advice = "Set the priority to high if the server is down. Page the admin if the priority is high."
    assert answers(advice, "The server is down. Should you page the admin?") == ["yes"]


def test_a_new_place_ends_the_old_one():
    assert answers("Ring if I am at home.", "I am at home. Now I am at work. Should you ring?") == ["unknown"]


def test_a_statement_that_a_condition_waits_for_is_not_taken_for_a_rule():
    assistant = Assistant()
    assistant.say("Call the vet if a horse is thin.")
    assert "(2) Every horse is thin." in assistant.say("A horse is thin.").text
    assistant.say("1")
    assert assistant.say("Should you call the vet?").answer == "yes"
    assert assistant.say("A pony is a horse.").text.startswith("Rule 2")


def test_only_one_person_may():
    asked = (f"May {each} open the safe?" for each in ("Bob", "Tom"))
    assert answers("Everyone may open the safe. Only Tom may open the safe.", *asked) == ["no", "yes"]


def test_the_narrower_tier_wins_wherever_it_stands():
    tiers = ["10% for orders over $200", "5% for orders over $100"]
    for one, other in (tiers, tiers[::-1]):
        asked = (f"The order is ${total}. Is the discount 10%?" for total in (300, 150))
        assert answers(f"The discount is {one} and {other}.", *asked) == ["yes", "no"]


def test_an_adjustment_of_a_stated_figure_says_that_the_figure_stands():
    assistant = Assistant()
    assistant.say("The fare is $18.")
    assert '"By default, the fare is $18."' in assistant.say("The fare is halved if it is Sunday.").text


def test_what_it_takes_can_be_asked_in_the_words_of_the_rule():
    asked = ("Is a ticket required to enter?", "Does Tom need a ticket to enter?", "Does Tom need a hat to enter?")
    assert answers("A ticket is required to enter.", *asked) == ["yes", "yes", "unknown"]


def test_a_correction_replaces_only_the_latest_place():
    said = "Tom is in the union. Tom is in France. Tom is in Paris. Actually, Tom is in Lyon. Is Tom in {}?"
    asked = map(said.format, ("the union", "France", "Paris"))
    assert answers("Ring if Tom is in Rome.", *asked) == ["yes", "yes", "unknown"]


def test_a_pending_visa_is_not_had():
    asked = (f"Tom's visa is {each}. Should you admit Tom?" for each in ("pending", "valid"))
    assert answers("Admit anyone who has a visa.", *asked) == ["unknown", "yes"]

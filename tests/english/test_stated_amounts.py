"""Values that are given without a plain "is": levies, the holders of roles, and counts that name nobody."""

import pytest

from advisee.dialogue import Assistant


def reply_to(*sentences):
    assistant = Assistant()
    for sentence in sentences:
        reply = assistant.say(sentence)
        assert not reply.refused, reply.text
    return reply.text


@pytest.mark.parametrize("verb", ["applies", "is charged", "is payable", "will be added to the bill", "must be paid"])
def test_the_amount_of_a_levy_is_concluded(verb):
    advice = f"A fee of $5 {verb} if the form is late."
    assert reply_to(advice, "The form is late.", "What is the fee?").startswith("The fee is $5")
    assert reply_to(advice, "What is the fee?").startswith("I don't know")


@pytest.mark.parametrize(
    ("levy", "fee"), [("A $5 fee", "$5"), ("A fee of 2% of the price", "$2"), ("A fee of $5 per night", "$15")]
)
def test_a_levy_may_be_worked_out(levy, fee):
    facts = "The form is late. The price is $100. The number of nights is 3."
    assert reply_to(f"{levy} applies if the form is late.", facts, "What is the fee?").startswith(f"The fee is {fee} ")


def test_the_amount_of_what_is_judged_is_a_condition():
    advice = "A discount of 50% requires approval."
    assert reply_to(advice, "The discount is 50%.", "Does the discount require approval?").startswith("Yes")
    assert not reply_to(advice, "The discount is 5%.", "Does the discount require approval?").startswith("Yes")


def test_a_levy_on_a_kind_is_not_taken_for_everyone_s():
    advice = "A fee of $5 applies to late orders."
    assert reply_to(advice, "The order is late.", "What is the fee?").startswith("The fee is $5")
    assert reply_to(advice, "The order is early.", "What is the fee?").startswith("I don't know")


def test_to_charge_a_fee_of_some_amount_is_to_charge_a_fee():
    assert reply_to("Charge a fee of $5 if it rains.", "It is raining.", "Should you charge a fee?").startswith("Yes")


@pytest.mark.parametrize(
    "advice",
    [
        "By default the reviewer is the manager. If the claim is large, the reviewer is the director.",
        "If the claim is large, the reviewer is the director; otherwise the reviewer is the manager.",
        "If the claim is large, the reviewer is the director.",
    ],
)
def test_a_role_has_the_one_holder_that_advice_gives_it(advice):
    answer = reply_to(advice, "The claim is large.", "Who is the reviewer?")
    assert answer.startswith("The reviewer is the director")
    assert "manager" not in answer


def test_one_thing_may_hold_two_roles():
    advice = "If the claim is large, the manager is the reviewer. If the claim is late, the manager is the signatory."
    for role in ("reviewer", "signatory"):
        assert "manager" in reply_to(advice, "The claim is large. The claim is late.", f"Who is the {role}?")


def test_a_value_that_is_ruled_out_cites_the_rule_that_gives_another():
    advice = "By default the ink is black. If the bill is late, the ink is red."
    why = reply_to(advice, "The bill is late.", "Is the ink black?", "Why?")
    assert "so the ink is red, by rule 2" in why
    assert "You told me that the ink" not in why


@pytest.mark.parametrize(
    ("counted", "facts"),
    [
        ("parcels that Tom delivers", "Tom delivers 3 parcels."),
        ("parcels that Tom delivers", "Tom delivers 3 parcels. P1 is a parcel. Tom delivers P1."),
        ("parcels that are late", "3 parcels are late."),
        ("parcels that are late", "The number of parcels that are late is 3."),
        ("parcels that are late", "The number of parcels that are late is 3. P1 is a parcel. P1 is late."),
    ],
)
def test_a_count_includes_those_without_a_name(counted, facts):
    assert "$30" in reply_to(f"The pay is $10 times the number of {counted}.", facts, "What is the pay?")
    assert reply_to(facts, f"What is the number of {counted}?").endswith(" is 3.")


def test_those_without_a_name_may_count_or_not():
    advice, facts = "Ring if all of the bags are heavy.", "There are 2 bags. B1 is a bag. B1 is heavy."
    assert reply_to(advice, facts, "Should you ring?").startswith("I don't know")
    assert reply_to(advice, facts, "B2 is a bag. B2 is heavy.", "Should you ring?").startswith("Yes")
    assert "between 1 and 2" in reply_to(facts, "What is the number of bags that are heavy?")


@pytest.mark.parametrize("counted", ["claims that the customer filed", "the customer's claims"])
@pytest.mark.parametrize(
    ("number", "is_warned"), [("1", True), ("3", False), ("more than 1", False), ("50,000", False)]
)
def test_a_count_for_each_individual_includes_those_without_a_name(counted, number, is_warned):
    advice = f"Warn a customer if the number of {counted} is below 2."
    for fact in (f"Tom filed {number} claims. Tom has {number} claims.", f"The number of {counted} is {number}."):
        facts = "Tom is a customer. " + fact.replace("the customer", "Tom")
        assert reply_to(advice, facts, "Should you warn Tom?").startswith("Yes") == is_warned


def test_a_sum_waits_for_those_without_a_name():
    advice, facts = "The total is the sum of the prices of all items.", "A1 is an item. A1's price is $5."
    assert reply_to(advice, facts, "There are 3 items.", "What is the total?").startswith("I don't know")
    assert reply_to(advice, facts, "There is 1 item.", "What is the total?").startswith("The total is $5")


@pytest.mark.parametrize("value", ["$10 times the number of hours that Tom works", "$5 for each day that Tom is late"])
def test_what_cannot_be_counted_is_refused(value):
    assert Assistant().say(f"The pay is {value}.").refused


def test_all_of_some_unnamed_things_are_not_none():
    assert reply_to("All the windows are closed.", "How many windows are closed?").startswith("I don't know")


@pytest.mark.parametrize("state", ["waiting", "seated", "at home"])
def test_how_many_counts_those_in_a_state(state):
    facts = f"Al is a guest. Bea is a guest. Al is {state}."
    assert reply_to(facts, f"How many guests are {state}?") == f"The number of guests that are {state} is 1."


@pytest.mark.parametrize("question", ["How many days of leave does Tom get?", "How much leave does Tom get?"])
def test_how_many_asks_for_the_amount_in_a_clause(question):
    assert reply_to("Employees get 25 days of leave.", "Tom is an employee.", question).startswith("Tom gets 25 days")


@pytest.mark.parametrize(
    ("advice", "question", "amount"),
    [
        ("Charge a $5 fee if Mia is a student.", "What is the fee?", 5),
        ("Charge Mia a late fee of 2% of the price.", "How much is the fee?", 2),
        ("Students receive a 15% discount.", "What is Mia's discount?", 15),
        ("Students are entitled to a rebate of 10% of the price.", "How much rebate is Mia entitled to?", 10),
        ("Pay students a bonus of $7.", "What is the bonus?", 7),
        ("The fee is $9 for adults and $4 for students.", "What is Mia's fee?", 4),
        ("Students receive a 15% discount.", "What is Bob's discount?", None),
        ("The fee is $9 for adults and $4 for students.", "What is Bob's fee?", None),
    ],
)
def test_an_amount_that_advice_names_can_be_asked_for(advice, question, amount):
    assistant = Assistant()
    assistant.say(f"{advice} Mia is a student. The price is $100.")
    reply = assistant.say(question)
    assert (reply.refused, reply.value) == (False, amount)


@pytest.mark.parametrize("question", ["Should you charge a fee?", "Should you charge a fee of $5?"])
def test_a_five_dollar_fee_is_a_fee_of_five_dollars(question):
    assert reply_to("Charge a $5 fee if it rains.", "It is raining.", question).startswith("Yes")


def test_a_question_may_leave_out_the_one_thing_in_hand():
    advice, facts = "A receipt is required for expenses over $25.", "E1 is an expense. E1 is $30."
    assert reply_to(advice, facts, "Is a receipt required?").startswith("Yes")
    assert reply_to(advice, facts, "E2 is an expense.", "Is a receipt required?").startswith("I don't know")

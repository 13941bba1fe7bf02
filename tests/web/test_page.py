"""The daily jobs on the page, in Debian's Chromium."""

import io
import shutil
from pathlib import Path

import openpyxl
import pytest
from browsing import assert_accessible, open_tab, press, tell
from playwright.sync_api import expect

from advisee.web.examples import FOLDER

LOANS = Path(__file__).parents[2] / "examples" / "loans.advice"


@pytest.fixture
def parcels(tmp_path):
    shutil.copy(FOLDER / "parcels.examples.txt", tmp_path)
    return Path(shutil.copy(FOLDER / "parcels.advice", tmp_path))


def test_the_main_story(visit, serve, tmp_path):
    http = serve(path := tmp_path / "phone.advice")
    page = visit(http)
    expect(page.locator("#demos button")).to_have_count(4)
    expect(page.locator("#sentence")).to_be_focused()
    assert "token" not in page.url
    expect(tell(page, "don't interrupt me when I am in a meeting")).to_contain_text("Rule 1: Do not interrupt me if")

    # A program decides, and the page hears of it.
    http.post("/api/decide?who=phone", json={"facts": "I am in a meeting. My spouse is calling."})
    page.get_by_role("button", name="History", exact=True).click()
    page.get_by_label("Explain decision 1").click()
    expect(page.locator("#graph .node")).to_have_text(["I should not interrupt you", "Rule 1", "You are in a meeting"])
    expect(tell(page, "Why didn't you interrupt me?")).to_contain_text("I found decision 1")

    # The correction, by keyboard alone, with completion and the read-back.
    page.keyboard.type("You may interrupt me when my spouse calls")
    expect(page.locator("#reading")).to_have_text("Advice: You may interrupt me if my spouse calls.")
    page.keyboard.press("Enter")
    expect(page.locator(".reply").last).to_contain_text("Decision 1 would now come out differently")
    page.keyboard.type("My sp")
    expect(page.get_by_role("option")).to_have_text(["My spouse calls"])
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#rule-2 .badge")).to_have_text("fired")
    switch = page.get_by_role("group", name="I am in a meeting").get_by_label("yes")
    switch.press("Space")
    expect(page.locator("#rule-list .badge")).to_have_text(["fired", "lost"])
    expect(switch).to_be_focused()
    expect(page.locator("#graph path.attack")).to_have_count(1)
    page.locator("#graph .rule.out").press("Enter")
    expect(page.locator("#rule-1")).to_be_focused()
    expect(page.locator("#rule-1 .about")).to_contain_text("rule 2 beats it: it came later")

    # Advice can be taken back, and the rest outlasts a reload.
    tell(page, "Never interrupt me.")
    expect(page.locator("#rule-2 .badge")).to_have_text("lost")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#rule-list li")).to_have_count(2)
    page.reload()
    expect(tell(page, "May you interrupt me?")).to_have_class("reply yes")
    expect(page.locator("article")).to_have_count(8)
    assert "Never" not in path.read_text()

    # A check's findings lead to their rules, and say when they are out of date.
    tell(page, "Don't interrupt me if I am in a meeting and I am abroad.")
    tell(page, "You may interrupt me if my spouse calls.")
    tell(page, "check the policy")
    expect(page.locator("#findings li").first).to_be_visible()
    page.reload()
    open_tab(page, "check")
    page.locator("#findings").get_by_role("button", name="Rule 3").first.click()
    expect(page.locator("#rule-3")).to_be_focused()
    assert_accessible(page)
    tell(page, "Forget rule 3.")
    expect(page.locator("#findings")).to_contain_text("The rules have changed since")

    # What users write stays text.
    markup = '<img src="x" onerror="document.title=1"><b>'
    tell(page, markup)
    http.post("/api/say", json={"sentence": 'Ring if the subject is "<b>now</b>".'}, params={"who": markup})
    page.get_by_role("button", name="History", exact=True).click()
    expect(page.locator("#changes")).to_contain_text(markup)
    expect(page.locator("#rule-list")).to_contain_text("<b>now</b>")
    assert page.locator("#log img, #changes img, #rule-list span b").count() == 0


def test_rules_are_changed_in_place_after_a_preview(visit, serve, parcels, say):
    page = visit(http := serve(parcels))
    change, original = page.locator("#change"), parcels.read_text()
    page.fill("#name", "Ada")
    page.keyboard.press("Enter")

    def start(number, action):
        if not page.locator(f"#rule-{number} .about").count():
            page.click(f"#rule-{number} .rule")
        press(page.locator(f"#rule-{number}"), action)

    start(1, "Edit")
    page.get_by_label("Row 3, shipping fee").fill("€14")
    expect(change).to_contain_text("The shipping fee was €12, and is now €14")
    expect(change).to_contain_text("What is the shipping fee? €9 now €10.50")
    assert parcels.read_text() == original
    assert_accessible(page)
    page.get_by_label("Add a row above row 4").click()
    for column, text in (("country", "Spain"), ("shipping fee", "€17")):
        page.get_by_label(f"Row 4, {column}").fill(text)
    press(change, "Keep")
    expect(page.locator("#example-count")).to_have_text("1 ✗")
    assert "| Spain           |            | €17          |\n| any " in parcels.read_text()
    press(open_tab(page, "examples"), "Accept the new answer")
    expect(page.locator("#example-count")).to_have_text("3 ✓")

    # A preview is of one version, and someone else gets in first.
    start(4, "Edit")
    change.get_by_role("textbox").fill("Ship the order if the total is at most €600.")
    expect(page.locator("#keep-change")).to_be_enabled()
    say(http, "Ring if my boss calls. Change rule 4 to €550.", who="Bob")
    press(change, "Keep")
    expect(change).to_contain_text("The rules have just changed")
    expect(change.locator(".notice")).to_contain_text("€550")
    press(change, "Keep")
    expect(page.locator("#rule-4")).to_contain_text("€600")

    start(5, "Rank")
    page.get_by_label("The other rule").select_option("6")
    expect(page.locator("#verdict")).to_have_text("breaks 1 example")
    press(change, "Keep")
    expect(page.locator("#rule-list .rule b").first).to_have_text("5")
    start(2, "Lock")
    press(change, "Lock")
    expect(page.locator("#rule-2 small")).to_have_text("locked")
    start(7, "Forget")
    press(change, "Forget")
    expect(page.locator("#rule-7")).to_have_count(0)
    page.reload()
    expect(open_tab(page, "history").locator("#changes small b")).to_have_text([*["Ada"] * 4, "Bob", "Ada"])
    expect(page.locator("#introduce")).to_be_hidden()


def test_a_table_file_moves_into_the_policy_only_on_request(visit, serve, tmp_path):
    (tmp_path / "rates.csv").write_text("zone,fee\nnorth,$5\n")
    (policy := tmp_path / "p.advice").write_text('The fee is given by the table in "rates.csv".\n')
    page = visit(serve(policy))
    page.click("#rule-1 .rule")
    press(page.locator("#rule-1"), "Edit")
    expect(change := page.locator("#change")).to_contain_text("To change the rows, edit rates.csv")
    press(change, "Cancel")
    press(page.locator("#rule-1"), "Move the table here")
    press(change, "Keep")
    expect(change).to_be_hidden()
    assert "| north | $5  |" in policy.read_text()


def test_a_pasted_policy_is_filled_in_as_a_form_and_kept_as_an_example(visit, serve, tmp_path, advisee):
    page = visit(serve(path := tmp_path / "loans.advice"))
    expect(page.locator("#sentence")).to_be_focused()
    paste = """(input, text) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text", text);
        input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
    }"""
    page.locator("#sentence").evaluate(paste, LOANS.read_text() + "Approve if")
    expect(page.locator(".readings .badge")).to_have_text(["not read", *["rule"] * 11])
    press(page, "Keep the other 11")
    expect(page.locator("#editor textarea")).to_have_value("Approve if")
    press(page, "Cancel")

    facts = page.locator("#facts")
    facts.get_by_label("The applicant's age").fill("thirty-odd")
    facts.get_by_label("The marital status").select_option("married")
    page.keyboard.press("Enter")
    expect(facts.get_by_role("alert")).to_contain_text('I cannot read "thirty-odd"')
    facts.get_by_label("The applicant's age").fill("30")
    page.keyboard.press("Enter")
    facts.get_by_label("The work status").select_option("student")
    score = facts.locator("details", has=page.get_by_text("The risk score", exact=True))
    expect(score.locator("b")).to_have_text("103 points")
    score.locator("summary").click()
    expect(score).to_contain_text("85 points plus 18 points")

    tell(page, "What is the risk score?")
    expect(page.locator("#graph .rule")).to_have_text(["Rule 1", "Rule 2", "Rule 5"])
    open_tab(page, "examples").get_by_role("textbox").fill("A student")
    press(page, "Keep this situation")
    expect(page.locator("#example-list")).to_contain_text("What is the risk score? 103")
    assert_accessible(page)
    assert advisee("run", tmp_path / "loans.examples.txt", "--policy", path, "--dry-run").status == 0


def test_a_table_is_decided_opened_and_downloaded(visit, serve, parcels):
    page = visit(serve(parcels))
    rows = "".join(f"=A{row},{'Ireland' if row % 2 else 'Spain'},{row},50,no\n" for row in range(1, 61))
    content = f"<b>order</b>,country,kilos,order value,member\n{rows}".encode()
    table = open_tab(page, "table")
    page.set_input_files("#table-file", {"name": "orders.csv", "mimeType": "text/csv", "buffer": content})
    expect(table).to_contain_text("1 input without a column")
    table.get_by_role("combobox").select_option("kilos")
    press(table, "no 30")
    expect(table.locator("tbody tr").first).to_have_text("32=A31norule 68rule 158rule 3Ireland3150no")
    expect(table.locator("th").nth(1)).to_have_text("<b>order</b>")
    assert_accessible(page)
    with page.expect_download() as download:
        press(table, "Download xlsx")
    sheet = openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes())).active
    assert (sheet.max_row, sheet["A2"].value, sheet["A2"].data_type, sheet["F2"].value) == (61, "=A1", "s", "yes")
    press(table, "Open row 32")
    expect(page.locator("#argument-title")).to_have_text("Row 32 of orders.csv")
    expect(page.get_by_label("The weight, in kg")).to_have_value("31")


def test_the_history_is_searched_and_paged_and_keeps_secrets(visit, serve, say, tmp_path):
    http = serve(path := tmp_path / "seats.advice")
    for age in range(9):
        say(http, f"Offer a seat if my age is {age}.", who="Cy")
    ann, bob = visit(http), visit(http)
    tell(ann, "I am pregnant. Should you offer a seat?")
    http.post("/api/decide?who=kiosk", json={"values": {"my age": 3}})
    path.write_text(path.read_text().replace("is 3.", "is 33."))
    expect(open_tab(ann, "history").locator("#decisions")).to_contain_text("pregnant")
    history = open_tab(bob, "history")
    expect(history.locator("#decisions dl")).to_have_text("my age3")
    expect(history.locator("#decisions li")).to_have_count(1)
    expect(history.locator("#changes ins")).to_have_text("+ 4. Offer a seat if my age is 33.")
    assert_accessible(bob)
    press(history, "Earlier changes")
    expect(history.locator("#changes li")).to_have_count(2)
    history.get_by_role("searchbox").fill("cy 7")
    expect(history.locator("#changes .words")).to_have_text(["Offer a seat if my age is 7."])


def test_a_late_reply_leaves_the_panel_that_was_picked_meanwhile(visit, serve):
    page, held = visit(serve()), []
    tell(page, "Ring if I am abroad.")
    page.route("**/api/say*", lambda route: held.append(route))
    page.fill("#sentence", "I am abroad. Should you ring?")
    with page.expect_request("**/api/say*"):
        page.press("#sentence", "Enter")
    history = open_tab(page, "history")
    held[0].continue_()
    expect(history.locator("#decisions")).to_contain_text("abroad")
    expect(page.locator("#facts")).to_contain_text("1 of 1")
    expect(history).to_be_visible()


def test_the_demos_at_phone_width_behind_a_token(visit, serve):
    page = visit(serve(token="a-long-enough-secret"), 360)
    page.fill("#token", "not-the-right-one")
    page.keyboard.press("Enter")
    expect(page.locator("#wrong-token")).to_have_text("That is not this server's token.")
    page.fill("#token", "a-long-enough-secret")
    page.keyboard.press("Enter")
    tell(page, "Ring if I am abroad. I am abroad.")

    def demo(title, steps):
        press(page, "Demos")
        page.get_by_role("button", name=title).click()
        expect(page.locator("#title")).to_contain_text(title)
        for step in range(steps):
            page.click("#next")
            expect(page.locator(".reply:not(.waiting)")).to_have_count(step + 1)
            expect(page.locator("#next-sentence")).not_to_have_text(page.locator(".said").last.text_content())

    demo("A phone", 5)
    nodes = open_tab(page, "argument").locator(".node")
    expect(nodes.first).to_be_visible()
    sizes = "nodes => nodes.map((node) => parseFloat(getComputedStyle(node).fontSize) * node.currentCSSZoom)"
    assert min(nodes.evaluate_all(sizes)) >= 12
    assert max(each.bounding_box()["x"] + each.bounding_box()["width"] for each in nodes.all()) <= 360
    assert_accessible(page)
    page.locator("#graph .rule.out").click()
    expect(page.locator("#rule-4")).to_be_focused()
    open_tab(page, "facts").get_by_role("group", name="I am in a meeting").get_by_label("no", exact=True).click()
    expect(page.locator(".reply").last).to_contain_text("not in a meeting")
    open_tab(page, "dialogue")
    expect(page.locator(".reply").last).to_be_in_viewport()

    demo("A model", 3)
    revision = open_tab(page, "revision")
    expect(revision.locator("ins").first).to_contain_text("the type is not cargo")
    expect(revision.locator("h2").nth(1)).to_have_text("The postulates that s1 promises")
    expect(revision.locator(".postulates").first).not_to_contain_text("fails")
    press(open_tab(page, "dialogue"), "Undo")
    expect(open_tab(page, "revision")).to_contain_text("Give feedback on a class")

    demo("A neural network", 1)
    first = open_tab(page, "description").locator("ul").text_content()
    press(page, "Less abstract")
    expect(page.locator("#described ul")).not_to_have_text(first)
    open_tab(page, "dialogue")
    tell(page, "When does it usually brake?")
    line = open_tab(page, "description").locator("li").first
    expect(line).to_contain_text("It is usually so if")
    expect(line.locator("label").first).to_contain_text("%")

    press(page, "Leave demo")
    expect(page.locator(".said")).to_have_text(["Ring if I am abroad. I am abroad."])
    expect(tell(page, "Should you ring?")).to_have_class("reply yes")

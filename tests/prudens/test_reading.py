import pytest

from advisee.grammar import load_policy, parse_context
from advisee.grammar.prudens import read_policy
from advisee.kb.errors import AdviseeError, LimitExceeded


def concluded(rules, context, header="@KnowledgeBase\n", **bindings):
    facts = parse_context(context)
    return " ".join(sorted(map(str, read_policy(header + rules, None, bindings).infer(facts).literals - set(facts))))


@pytest.mark.parametrize(
    ("rules", "context", "expected"),
    [
        ("a :: x implies p; b :: y implies -p;", "x; y", "-p"),
        ("b :: y implies -p; a :: x implies p", "x; y;", "p"),
        ("a :: x implies p;", "x, -p", ""),
        ("1st :: implies p; 2nd :: true implies q;", "", "p q"),
        ("a :: x implies p | 5; b :: y implies -p | 2;", "x; y", "p"),
        ("a :: x implies p | -1; b :: y implies -p | -2;", "x; y", "p"),
        ("a :: x implies p | 1; b :: y implies -p | 1;", "x; y", ""),
        ("a :: x implies p; b :: y implies -p; c :: x implies q | 1;", "x; y", "q"),
        ("a :: x implies p; b :: y implies q; c :: p # q;", "x; y", "q"),
        ("c :: p # q; a :: x implies p;", "x; q", ""),
        ("a :: s(X) implies p(X); b :: t(X) implies q(X); c :: p(X) # q(X);", "s(i); s(j); t(j)", "p(i) q(j)"),
        ("a :: x implies !p; b :: x implies -p;", "x", "!p -p"),
        ("a :: x implies !p; b :: x implies -!p;", "x", "-!p"),
        ("a :: s(X), ?=(X, i) implies p(X); b :: s(X), -?=(X, i) implies q(X);", "s(i); s(j)", "p(i) q(j)"),
        ("a :: n(X), ?=(Y, 2*(X+1)-1/2) implies m(Y);", "n(4)", "m(9.5)"),
        ("a :: n(X), ?=(Y, -X) implies m(Y);", "n(4)", "m(-4)"),
        ("a :: n(X), ?=(Y, X/0) implies m(Y);", "n(4)", ""),
        ("a :: n(X) implies m(X/0);", "n(4)", ""),
        ("a :: n(X), ?<(X+1, 18) implies p(X);", "n(15.5); n(-2); n(17); n(cold)", "p(-2) p(15.5)"),
        ("a :: n(X), -?<(X, 18) implies p(X);", "n(17); n(18)", "p(18)"),
        ("a :: pair(X, X+1) implies p(X*2);", "pair(1, 2); pair(2, 2)", "p(2)"),
        ("a :: s(_), t(_) implies p;", "s(i); t(j)", "p"),
        ("// one\na :: x /* two */ implies p; /* three\n*/ b :: p\nimplies q; // four", "x", "p q"),
        ("/* later:\n@Code\n*/ a :: x implies p;", "x", "p"),
        ("a :: x implies p;\n@Code\nthrow new Error('never (((run');", "x", "p"),
        ("a :: x implies p; b :: y implies z; c :: z implies -p; d :: p implies q;", "x; y", "-p z"),
        ("a :: x implies p; b :: x implies z; c :: z implies -p; d :: y implies -z;", "x; y", "-z p"),
    ],
)
def test_the_js_dialect(rules, context, expected):
    assert concluded(rules, context) == expected


@pytest.mark.parametrize(
    ("priorities", "expected"), [("default", "-p"), ("a > b;", "p"), (";", ""), ("b > a", "-p"), ("a > c; c > b;", "")]
)
def test_the_core_dialect(priorities, expected):
    rules = f"a :: x implies p; b :: x implies -p; c :: y implies q;\n@Priorities\n{priorities}"
    assert concluded(rules, "x", "@Policy\n") == expected


@pytest.mark.parametrize(
    ("binding", "far"),
    [(lambda x: x > 10, {11}), ("above 10", {11}), ("at most 10", {5, 10}), ("not between 6 and 10", {5, 11})],
)
def test_a_binding_stands_in_for_code(binding, far):
    rules = "a :: d(X), ?far(X) implies p(X); b :: d(X), -?far(X) implies q(X);\n@Code\nfunction far(x) {return true}"
    expected = {f"{'p' if each in far else 'q'}({each})" for each in (5, 10, 11)}
    assert set(concluded(rules, "d(5); d(10); d(11)", far=binding).split()) == expected


def test_a_binding_that_fails_is_named():
    with pytest.raises(AdviseeError, match=r"\?far failed"):
        concluded("a :: d(X), ?far(X) implies p;", "d(near)", far=lambda x: x > 10)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a :: x implies p;", "header is missing"),
        ("a :: x implies p;\n@Knowledge\nb :: x implies q;", "before the header"),
        ("@Knowledge\na :: d(X), ?far(X) implies p;\n@Code\nfunction far(x) {}", r"\?far, which is not bound"),
        ("@Knowledge\na :: x implies p;\na :: x implies q;", "used twice"),
        ("@Knowledge\na :: x implies p(X);", "gives X a value"),
        ("@Knowledge\na :: n(X), ?=(Y-1, X) implies p(Y);", "gives Y a value"),
        ("@Knowledge\na :: x implies p | 1.5;", "a whole number"),
        ("@Knowledge\na :: x p;", '"implies"'),
        ("@Policy\na :: x implies p;", "@Priorities is missing"),
        ("@Policy\na :: x implies p;\n@Priorities\na > b;", "no rule b"),
        ("@Policy\na :: x implies p; b :: x implies -p;\n@Priorities\na > b; b > a;", "over each other"),
    ],
)
def test_a_fault_is_named_with_its_place(text, message):
    with pytest.raises(AdviseeError, match=message) as caught:
        read_policy(text, "p.prudens")
    assert str(caught.value).startswith("p.prudens:")


@pytest.mark.parametrize(
    "rule",
    [
        "n(X) implies m(" + "f(" * 5000 + "X" + ")" * 5001,
        "n(X) implies m(" + "X+" * 5000 + "1)",
        "n(X) implies m(" + "X+\n" * 5000 + "1)",
        "n(X) implies m(/*)*/" + "X+" * 5000 + "1)",
        ", ".join(f"x{i}" for i in range(5000)) + " implies p",
    ],
    ids=["brackets", "operations", "lines", "comment", "conditions"],
)
def test_a_rule_past_a_limit_is_refused(rule):
    with pytest.raises(LimitExceeded):
        concluded(f"a :: {rule};", "n(1)")


@pytest.mark.parametrize("sign", ["%", "**"])
def test_an_operator_of_javascript_alone_is_named(advisee, tmp_path, sign):
    (path := tmp_path / "p.prudens").write_text(f"@KnowledgeBase\nR1 :: n(X), ?=(Y, X{sign}2) implies m(Y);")
    status, _, error = advisee("infer", path, "n(3)")
    assert status == 2 and f"has the operator {sign}, but Advisee does not" in error


def test_leading_zeros_and_a_conflict_between_unrelated_variables(tmp_path):
    (path := tmp_path / "p.prudens").write_text(
        "@KnowledgeBase\nR1 :: agent(7) implies x(a); R2 :: spy implies y(b); C1 :: x(X) # y(Y);"
    )
    assert load_policy(path).infer(parse_context("agent(007)")).rules == ["R1"]
    assert load_policy(path).infer(parse_context("agent(007); spy")).rules == ["R2"]

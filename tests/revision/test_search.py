"""The search for counterexamples to an operator's postulates, and the encodings on their own."""

from dataclasses import replace

import pytest

from advisee.grammar.bases.witnesses import counterexample_words
from advisee.kb.errors import AdviseeError, LimitExceeded
from advisee.kb.revision import check_operator
from advisee.kb.revision.search import Bound, meets_column
from advisee.kb.revision.settings import REVISING, SETTINGS

SMALL = Bound(cases=2, classes=2, rules=2)


@pytest.mark.parametrize("setting", REVISING)
def test_no_claim_has_a_small_counterexample(setting):
    report = check_operator(setting, Bound(3, 2, 2))
    assert not set(report.failed) & SETTINGS[setting].claims
    assert all(counterexample_words(report[name].witness).endswith(".") for name in report.failed)


def test_each_column_of_table_1_has_an_operator_and_narrowing_breaks_relevance():
    assert meets_column(check_operator("partial-meet", SMALL), "s1")
    assert meets_column(check_operator("screened", SMALL), "s2")
    assert meets_column(check_operator("s3", SMALL), "s3")
    assert len(check_operator("s1", SMALL)["relevance"].witness.before.rules) == 1


@pytest.mark.parametrize("setting", ["s2", "semi-revision"])
def test_leaving_out_renamed_bases_loses_nothing(setting):
    assert check_operator(lambda base, rule: base.revise(rule, setting), SMALL).failed == (
        check_operator(setting, SMALL).failed
    )


def test_refusing_everything_fails_proxy_success():
    report = check_operator(lambda base, rule: base, SMALL)
    assert report.failed == ["success", "weak_success", "proxy_success", "weak_proxy_success", "consistency"]
    assert not report["proxy_success"].witness.before.rules
    assert report["uniformity"].bound == "2 cases, 2 classes and 2 rules"


def test_an_operator_that_looks_at_names_is_caught():
    def forgetful(base, rule):
        kept = () if rule.head == {"sell"} else base.rules
        return replace(base, rules=kept).revise(rule, "s1")

    assert {"uniformity", "core_retainment"} <= set(check_operator(forgetful, SMALL).failed)


def test_each_darwiche_pearl_postulate_can_fail():
    def contrary(base, rule):
        """Turn earlier feedback round."""
        other = {"keep": {"sell"}, "sell": {"keep"}}
        old = [replace(each, head=other[min(each.head)]) if each.backers else each for each in base.rules]
        return replace(base, rules=old).revise(rule, "s1")

    def once(base, rule):
        return base if any(each.backers for each in base.rules) else base.revise(rule, "s1")

    assert {"dp2", "dp3", "dp4"} <= set(check_operator(contrary, SMALL).failed)
    assert "dp1" in check_operator(once, SMALL).failed


def test_a_bad_operator_or_bound_is_refused():
    with pytest.raises(AdviseeError, match="returned a NoneType"):
        check_operator(lambda base, rule: None, SMALL)
    with pytest.raises(LimitExceeded):
        check_operator("s1", Bound(5, 4, 4))

"""`advisee run --test`: scripts as tests, and what they cover."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from os.path import relpath
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..dialogue.assistant import Assistant, open_store
from ..dialogue.script import ScriptScore, play
from ..dialogue.store import Store
from ..dialogue.testing.discovery import policy_of
from ..grammar.write.phrasing import counted
from ..kb.errors import AdviseeError, FileProblem
from ..kb.files import write_text
from .coaching import check_place
from .output import BAD_INPUT, FAILED, complain, show, show_json
from .transcript import script_lines, script_name

if TYPE_CHECKING:
    from ..dialogue.testing.coverage import CoverageMeter, CoverageReport

_SHOWN_PARTS = 50


class CoverageWish(NamedTuple):
    seconds: float
    output: Path | None
    fail_under: float


def run_tests(scripts: Sequence[str], policy: Path | None, wish: CoverageWish | None, json: bool) -> int:
    groups = _by_policy(scripts, policy)
    if wish and wish.output:
        _check_output(wish.output, len(groups))
    statuses = []
    for own, names in groups:
        try:
            store = open_store(own, detached=True)
            coverage = _coverage(store) if wish else None
        except AdviseeError as error:
            complain(str(error))
            statuses.append(BAD_INPUT)
            continue
        statuses += [_run_test(each, store, coverage, json) for each in names]
        if wish and coverage:
            statuses.append(_measure(coverage, own, script_name(names[0]), wish, json))
    return FAILED if FAILED in statuses else max(statuses)


def _by_policy(scripts: Sequence[str], given: Path | None) -> list[tuple[Path | None, list[str]]]:
    """A script that has no policy teaches its own, and so stands alone."""
    groups: dict[Path | str, tuple[Path | None, list[str]]] = {}
    for script in dict.fromkeys(scripts):
        policy = given or (None if script == "-" else policy_of(Path(script)))
        groups.setdefault(policy.resolve() if policy else script, (policy, []))[1].append(script)
    return list(groups.values())


def _check_output(output: Path, policies: int) -> None:
    check_place(output)
    if policies > 1:
        raise AdviseeError(
            "These scripts test several policies, and -o writes for one.", "Run them one policy at a time."
        )
    if output.exists():
        raise FileProblem(f"{output} exists already.", "Give -o a new name, so that no test is lost.")


def _coverage(store: Store[Any]) -> "CoverageMeter":
    from ..dialogue.testing.coverage import CoverageMeter

    return CoverageMeter(store)


def _run_test(script: str, store: Store[Any], coverage: "CoverageMeter | None", json: bool) -> int:
    name, score, fault = script_name(script), ScriptScore(), None
    with closing(Assistant(store.scratch(store.current()))) as assistant:
        try:
            events = play(script_lines(script), assistant, name)
            for event in coverage.watch(events, assistant) if coverage else events:
                score.add(event)
        except AdviseeError as error:
            fault = str(error)
    if json:
        failures = [each._asdict() for each in score.failures]
        show_json({"script": name, "met": score.met, "failures": failures, "error": fault})
    else:
        for line, text in score.failures:
            complain(f"{name}:{line}: {text}")
        if fault:
            complain(fault)
        else:
            refused = f", {counted(len(score.refusals), 'sentence')} refused" if score.refusals else ""
            show(f"{name}: {counted(score.met, 'expectation')} met, {len(score.unmet)} failed{refused}.")
    if score.unmet:
        return FAILED
    return BAD_INPUT if fault or score.refusals else 0


def _measure(coverage: "CoverageMeter", policy: Path | None, script: str, wish: CoverageWish, json: bool) -> int:
    report, name = coverage.report(wish.seconds, write=wish.output is not None), str(policy or script)
    written = sum(bool(each.script) for each in report.untested)
    if wish.output and written:
        write_text(wish.output, "".join(f"{line}\n" for line in _situations(report, policy, script, wish.output)))
    if json:
        untested = [
            {"rule": part.rule, "part": part.label, "text": words, "script": list(lines), "note": note}
            for part, words, lines, note in report.untested
        ]
        counts = {"total": report.total, "covered": report.covered, "unjudged": report.unjudged}
        show_json({"policy": name, **counts, "untested": untested})
    else:
        _show_coverage(report, name)
        if wish.output and written:
            show(f"Wrote {counted(written, 'situation')} to {wish.output}. Each expects today's answer, so read them.")
        elif wish.output:
            show("There is no situation to write.")
    if report.percent < wish.fail_under:
        complain(f"The coverage of {name} is under {wish.fail_under:g}%.")
        return FAILED
    return 0


def _show_coverage(report: "CoverageReport", name: str) -> None:
    share = f"{report.covered:,} of {report.total:,} rules, rows and cases ({int(report.percent)}%)"
    show(f"{name}: the expectations depend on {share}.")
    if report.untested:
        show("None depends on:")
    for part, words, _, note in report.untested[:_SHOWN_PARTS]:
        show(f"  {part.label}: {words}" + (f"\n    {note}" if note else ""))
    if len(report.untested) > _SHOWN_PARTS:
        show(f"… and {len(report.untested) - _SHOWN_PARTS:,} more. --json has them all.")
    if report.unjudged:
        show(f"Time ran out before I could judge {report.unjudged:,} more. Allow more with --seconds.")


def _situations(report: "CoverageReport", policy: Path | None, script: str, output: Path) -> Iterator[str]:
    if policy:
        yield f"# Policy: {Path(relpath(policy, output.parent)).as_posix()}"
    else:
        yield f"# These belong at the end of {script}, which teaches the rules."
    for each in report.untested:
        if each.script:
            yield from ("", f"# {each.part.label.capitalize()}: {each.words}", *each.script)

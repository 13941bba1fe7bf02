from pathlib import Path
from typing import Annotated, Any

import typer

from ...kb.errors import AdviseeError
from ..model_options import AllowPickle, ClassNames, ModelArgument, names_in
from ..output import FAILED, Json, Seconds, show, show_json

Checked = list[str] | None


def audit(
    model: ModelArgument,
    table: Annotated[Path, typer.Argument(help="Rows to test on. A column named class holds their true labels.")],
    base: Annotated[Path | None, typer.Option(help="Measure this base's rules and its feedback on the rows.")] = None,
    ignores: Annotated[Checked, typer.Option(help="Check that this column does not matter.")] = None,
    higher: Annotated[Checked, typer.Option(help="Check that more of this never costs the class --to.")] = None,
    lower: Annotated[Checked, typer.Option(help="Check that less of this never costs the class --to.")] = None,
    to: Annotated[str | None, typer.Option(help="The favourable class, for --higher and --lower.")] = None,
    class_names: ClassNames = None,
    seconds: Seconds = 10,
    allow_pickle: AllowPickle = False,
    json: Json = False,
) -> None:
    """Check what you expect of a classifier, and measure a base and its feedback on new rows.

    With --base, the base's own claims are checked too, and all checks are of the model as its feedback corrects it.
    Exit status 1: a check has a counterexample.

    Example: advisee audit loans.skops new.csv --ignores sex --higher income --to approved
    """
    from ...explain.extraction.extractor import Extractor
    from ...explain.models import load_model
    from ...explain.models.wrappers import in_terms_of
    from ...grammar.bases import load_base

    if not (base or ignores or higher or lower):
        raise AdviseeError("There is nothing to check.", "Give --base, --ignores, --higher or --lower.")
    classifier, loaded = load_model(model, allow_pickle=allow_pickle), load_base(base) if base else None
    if loaded and not class_names:
        classifier = in_terms_of(classifier, loaded.vocabulary.classes)
    extractor = Extractor(classifier, table, class_names=names_in(class_names))
    report: dict[str, Any] = {"caveats": extractor.caveats}
    lines, claims = [], ()
    if loaded:
        claims = loaded.link.claims
        coverage, effect = extractor.coverage(loaded), extractor.effect(loaded)
        report |= {"coverage": coverage.records(), "effect": effect and effect.as_json()}
        lines += f"On {coverage.rows:,} rows, by the class that the model gives:", str(coverage)
        if not loaded.feedback:
            lines.append("The base has no feedback, so the model decides every row.")
        else:
            hint = 'For the accuracy before and after the feedback, put the true labels in a column named "class".'
            lines.append(str(effect or hint))
            extractor = extractor.corrected(loaded)
    checks = [extractor.check(each, seconds=seconds) for each in claims]
    checks += (extractor.should_not_matter(name, seconds=seconds) for name in ignores or ())
    for names, rising in ((higher, True), (lower, False)):
        checks += (extractor.should_never_hurt(name, to, higher=rising, seconds=seconds) for name in names or ())
    if json:
        show_json(report | {"checks": [each.as_json() for each in checks]})
    else:
        show("\n".join([*lines, *map(str, checks), *report["caveats"]]))
    if any(each.holds is False for each in checks):
        raise typer.Exit(FAILED)

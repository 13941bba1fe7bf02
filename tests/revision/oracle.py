"""The paper's definitions by brute force: rules as sets of points and classes, and every subset tried."""

from itertools import combinations, product

import polars as pl

from advisee.kb.revision import Base, ClassRule, Feature, Vocabulary, all_of, any_of
from advisee.kb.revision.formulas import And, FeatureTest, Listed

COLOUR, SIZE = Feature.of("colour", ["red", "green", "blue"]), Feature.of("size", ["small", "large"])
AGE = Feature.number("age", 1, 3, whole=True)
VOCABULARY = Vocabulary((COLOUR, SIZE, AGE), ("keep", "sell", "scrap"))
POINTS = list(product(range(3), range(2), (1, 2, 3)))


def table_rows(table):
    columns = [table.columns[feature].tolist() for feature in VOCABULARY.features]
    return [(point, table.classes[label]) for *point, label in zip(*columns, table.labels, strict=True)]


def points(formula):
    if isinstance(formula, FeatureTest):
        at, cuts = VOCABULARY.features.index(formula.feature), formula.cuts
        return frozenset(x for x in POINTS if any(a <= x[at] < b for a, b in zip(cuts[::2], cuts[1::2], strict=True)))
    if isinstance(formula, Listed):
        return frozenset(tuple(x) for x, label in table_rows(formula.table) if label in formula.classes)
    if isinstance(formula, And):
        return frozenset(POINTS).intersection(*map(points, formula.parts))
    return frozenset(POINTS) - points(formula.parts[0])


def meaning(rule):
    return points(rule.body), rule.head


def table_data(base):
    rows = table_rows(base.table) if base.table else []
    gone = {(x, name) for each in base.withdrawn for x in points(each.region) for name in each.classes}
    return {(frozenset([tuple(x)]), frozenset([label])) for x, label in rows if (tuple(x), label) not in gone}


def data(base):
    return table_data(base) | {meaning(rule) for rule in base.rules if rule.kind == "data"}


def knowledge(base):
    return table_data(base) | set(map(meaning, base.rules))


def clash(first, second):
    return bool(first[0] & second[0]) and not first[1] & second[1]


def consistent(rules):
    return not any(clash(first, second) for first in rules for second in rules)


def enforces(rules, others):
    return all(any(x in body and head <= wanted for body, head in rules) for where, wanted in others for x in where)


def supersets(least, most, extra=2):
    """Conflicts are between pairs, so sets with over two extra rules show nothing new."""
    return (least | set(more) for size in range(extra + 1) for more in combinations(most - least, size))


def postulates(before, feedback, after):
    both, removed = before | feedback, before - after

    def justified(least):
        fit = [each for each in supersets(least, both) if consistent(each)] if least <= both and removed else []
        return all(any(not consistent(each | {rule}) for each in fit) for rule in removed)

    return {
        "success": enforces(after, feedback),
        "relative_success": feedback <= after or after == before,
        "weak_success": not consistent(both) or enforces(after, feedback),
        "inclusion": after <= both,
        "weak_inclusion": not feedback <= after or after <= both,
        "inclusion_s1": enforces(before, after - feedback),
        "inclusion_s2": enforces(both, after),
        "inclusion_s3": enforces(feedback, after - before),
        "consistency": consistent(after),
        "consistency_preservation": not consistent(before) or consistent(after),
        "relevance": justified(after),
        "core_retainment": justified(set()),
    }


def random_formula(rng, depth=2):
    if depth == 0 or rng.random() < 0.2:
        feature = rng.choice(VOCABULARY.features)
        atom = feature.is_(rng.choice(feature.values or (1, 2, 3)))
        return ~atom if rng.random() < 0.3 else atom
    formula = rng.choice([all_of, all_of, any_of])([random_formula(rng, depth - 1) for _ in range(2)])
    return ~formula if rng.random() < 0.1 else formula


def instance(point):
    return VOCABULARY.instance(dict(zip(VOCABULARY.features, point, strict=True)))


def random_rule(rng, kind="explanation", among=POINTS):
    if rng.random() < 0.15:
        return ClassRule(
            instance(rng.choice(among)), {rng.choice(VOCABULARY.classes)}, "data" if kind != "feedback" else kind
        )
    return ClassRule(
        random_formula(rng, rng.choice([1, 2, 3])), rng.sample(VOCABULARY.classes, rng.choice([1, 1, 2])), kind
    )


def frame_of(rows, labels=None):
    columns = {each.name: [each.value(x[at]) for x in rows] for at, each in enumerate(VOCABULARY.features)}
    return pl.DataFrame(columns | ({"class": labels} if labels else {}))


def random_base(rng, tidy=False):
    """A base with or without a table. A tidy one is consistent."""
    base, rows = Base(VOCABULARY), POINTS
    if rng.random() < 0.6:
        rows = rng.sample(POINTS, rng.randint(1, 6)) if tidy else rng.choices(POINTS[:9], k=rng.randint(1, 5))
        base = base.with_data(frame_of(rows, rng.choices(VOCABULARY.classes, k=len(rows))))
    for _ in range(rng.randint(0, 8 if tidy else 4)):
        rule = random_rule(rng, among=rows)
        if not tidy or consistent(knowledge(base) | {meaning(rule)}):
            base = base.with_rules([rule])
    return base

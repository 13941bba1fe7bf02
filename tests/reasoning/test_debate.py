"""A debate gives each rule the fate that semantics.lp gives it, and only adds which literal or rival is to blame."""

import random
from collections import Counter

from oracle import random_context, random_policy

from advisee.kb.engine.debate import Fate
from advisee.kb.errors import Contradiction

READ = ("excepted", "doubted", "overruled", "contradicted", "accepted")


def test_each_fate_is_one_that_the_encoding_derives():
    rng, seen = random.Random(0), Counter()
    for _ in range(200):
        policy, context = random_policy(rng, size=12), random_context(rng)
        try:
            debate = policy.debate(context)
        except Contradiction:
            continue
        instance = debate.instance
        with instance._solved(context) as (_, model):
            true = {(each.name, each.arguments[0].number) for each in model.symbols(atoms=True) if each.name in READ}
        for place, rule in enumerate(instance.rules):
            if (fate := debate.outcome(rule).fate) is not Fate.UNMET:
                head = instance.numbers[rule.head]
                derived = {
                    Fate.EXCEPTED: ("excepted", place),
                    Fate.OVERRULED: ("overruled", head),
                    Fate.DEFEATED: ("contradicted", head),
                    Fate.DOUBTED: ("doubted", place),
                    Fate.ACCEPTED: ("accepted", place),
                }
                assert derived[fate] in true if fate in derived else true.isdisjoint(derived.values()), policy.rules
                seen[fate] += 1
    assert len(seen) >= 5

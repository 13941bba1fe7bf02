"""Does a protected attribute sway the loan model? The search treats the model as a black box."""

from lending import MODEL, TABLE

from advisee.explain import ModelBox, relevant_inputs, table_domains

domains, _ = table_domains(TABLE, MODEL)
found = relevant_inputs(ModelBox(MODEL), domains)
print(found)
if witness := found.witness("sex"):
    print("These two applicants differ only in sex:")
    for row, answer in zip(witness[:2], witness.answers, strict=True):
        print(f"  {dict(zip(domains, row, strict=True))}: {answer}")
for each in found.influence():
    print(f"A change of {each.name} alone changes {each.score:.1%} ± {each.error:.1%} of the decisions.")

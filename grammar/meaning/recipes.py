"""A formula that is told as a step to take: "to get the total, add the tax to the price"."""

import re

from ..lexicon.entries import entry, is_among

_FINDING = "(?:get|calculate|compute|find|work out|obtain)"
_FOUND = "(?:calculated|computed|found|worked out|obtained)"
_STEP = r"(?P<verb>\w+) (?P<one>.+?) (?P<link>to|from|by) (?P<other>.+)"
_FORMS = (
    rf"To {_FINDING} (?P<value>the [^,]+), {_STEP}",
    rf"{_FINDING} (?P<value>the .+?) by {_STEP}",
    rf"(?P<value>the .+?) (?:is|are) {_FOUND} by {_STEP}",
)
_OPERATORS = {
    ("add", "to"): "plus",
    ("subtract", "from"): "minus",
    ("deduct", "from"): "minus",
    ("multiply", "by"): "times",
    ("divide", "by"): "divided by",
}


def as_formula(text: str) -> str | None:
    found = next(filter(None, (re.fullmatch(each, text, re.IGNORECASE) for each in _FORMS)), None)
    operator = found and _OPERATORS.get((entry(found["verb"].lower()).verb, found["link"]))
    if not (found and operator):
        return None
    terms = [found["one"], found["other"]]
    if found["link"] != "by":  # What is added or taken away is named first, and there may be several.
        terms = [found["other"], *re.split(r",? and |, ", found["one"])]
    if any(re.search(r",| (and|or|if|when|unless|then|plus|minus|times|of|per) ", each) for each in terms):
        return None
    heads = (entry(each.split()[-1].lower()).singular for each in terms)
    if not all(is_among(each, "quantities") or is_among(each, "levies") or each[-1].isdigit() for each in heads):
        return None  # "To get the discount, add the coupon to the basket."
    return f"T{found['value'][1:]} is {f' {operator} '.join(terms)}"

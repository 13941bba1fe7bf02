"""What rules are made of: terms, literals, sets of numbers, units and contexts."""

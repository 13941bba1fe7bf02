"""From words to a syntax tree."""

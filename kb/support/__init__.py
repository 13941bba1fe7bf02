"""Small tools that know nothing of rules."""

"""From a policy and a context to the grounded model, and the arguments behind it."""

"""The dialogue on a policy."""

"""The English of policies, read onto the names that a base or a model declares. See docs/architecture.md."""

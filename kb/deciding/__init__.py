"""Applying a policy to a program's values or to the rows of a table."""

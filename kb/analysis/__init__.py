"""Proofs over all situations: what differs between policies, what is wrong with one, and what it would take."""

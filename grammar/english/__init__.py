"""Controlled English: sentences to rules, facts and questions, and back."""

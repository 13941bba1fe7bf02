"""Answers, explanations and findings about a policy, in English."""

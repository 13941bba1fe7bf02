"""Whole texts: policies in English, Prudens and ASP, and lists of facts."""

"""Rules from a classifier, and a classifier from the rules once they are corrected. See docs/extraction.md."""

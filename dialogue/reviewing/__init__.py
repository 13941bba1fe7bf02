"""Working on a file with others: previews of changes, saved examples, and the history."""

"""Words: splitting a sentence into them, their forms, and the numbers and times among them."""

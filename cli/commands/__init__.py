"""One module for each command, which is the function of the same name. Its docstring is the help."""

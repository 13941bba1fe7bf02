"""The `advisee` command: parse arguments, call the library, print the result."""

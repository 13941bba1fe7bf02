"""Scripts as the tests of a policy: finding them, playing them, and measuring what they cover."""

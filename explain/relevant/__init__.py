"""The inputs that a black box depends on, their influence, and its formula over them. See docs/relevant-inputs.md."""

"""From a syntax tree to what the sentence means, and from that to rules."""

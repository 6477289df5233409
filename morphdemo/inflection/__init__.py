"""From a lemma to its forms."""

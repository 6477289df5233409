"""From text to words, lemmas and tags."""

"""Sentences, tags and paradigms, and the files that hold them."""

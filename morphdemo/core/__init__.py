"""Sentences, words, morphemes, tags, cells, dictionary entries and spelling. No PyTorch and no files."""

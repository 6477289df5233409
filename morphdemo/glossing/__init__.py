"""Cutting words into morphemes and glossing them. docs/glossing.md describes the method."""

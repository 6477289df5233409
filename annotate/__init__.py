"""Annotation projects: their store, history, suggestions, search, agreement and training jobs."""

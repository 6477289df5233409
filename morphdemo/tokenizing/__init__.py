"""From running text to sentences of words, as a language or a project writes them."""

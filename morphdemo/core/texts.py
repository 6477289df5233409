"""A text: a story, a conversation or a treebank file."""

from dataclasses import dataclass

from morphdemo.core.sentences import Sentence


@dataclass
class Text:
    title: str
    sentences: list[Sentence]

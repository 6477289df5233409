"""A text: a story, a conversation or a treebank file."""

from dataclasses import dataclass

from morphdemo.core.sentences import Sentence


@dataclass
class Text:
    """Sentences in their order. Speakers, times and translations are on the sentences."""

    title: str
    sentences: list[Sentence]
    recording: str = ""  # the name of the sound or video file that its times refer to
    writing_system: str = ""  # the language tag that its file gives the words, such as `apy` or `con-Latn-EC`

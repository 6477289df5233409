"""Lossless CoNLL-U. The `conllu` package drops repeated comments and MISC keys, so rows stay raw here."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path

from morphdemo import limits
from morphdemo.core.sentences import Row, Sentence
from morphdemo.core.tags import BLANK
from morphdemo.errors import UserError
from morphdemo.formats import conllu_plus
from morphdemo.formats.conllu_plus import STANDARD
from morphdemo.formats.files import Unreadable, read_lines, split_lines

_NUMBERS = [str(number) for number in range(limits.SENTENCE_WORDS + 1)]
_RANGE = re.compile(r"([1-9][0-9]{0,5})-([1-9][0-9]{0,5})")
_EMPTY_NODE = re.compile(r"([0-9]{1,6})\.[1-9][0-9]*")
_FEATURE = re.compile(r"[^=\s]+=[^=\s]([^=]*[^=\s])?")


def read(path: Path, encoding: str | None = None) -> list[Sentence]:
    return list(parse_lines(read_lines(path, encoding), path.name))


def parse(text: str, source: str = "The text") -> list[Sentence]:
    return list(parse_lines(split_lines(text), source))


def looks_like_conllu(lines: Iterable[str]) -> bool:
    """Whether the first line that is no comment is a word's row, or a comment above it declares columns."""
    for line in lines:
        if conllu_plus.declared(line):
            return True
        if line.strip() and not line.startswith("#"):
            return line.count("\t") >= 5 or bool(re.match(r"1(-\d+)?\s+\S+(\s+\S+){2}.*\s_(\s|$)", line))
    return False


def parse_lines(lines: Iterable[str], source: str) -> Iterator[Sentence]:
    rows: list[Row] = []
    comments: list[str] = []
    columns: tuple[str, ...] = STANDARD
    words = covered = number = range_line = 0
    try:
        for number, line in enumerate(chain(lines, [""]), 1):
            if not line or line.isspace():
                if covered > words:
                    number = range_line
                    raise UserError(f"the multiword token reaches word {covered}, but the sentence has {words}.")
                if rows and not words:
                    raise UserError("the sentence has no words.")
                if rows:
                    yield Sentence(rows, comments)
                    rows = []
                    comments = []
                    words = covered = 0
            elif line[0] == "#":
                if rows:
                    raise UserError("a comment inside a sentence. Is a blank line missing above it?")
                if declared := conllu_plus.declared(line):
                    conllu_plus.check(declared)
                    columns = STANDARD if declared == STANDARD else declared
                comments.append(line)
                limits.check(len(comments), limits.SENTENCE_WORDS, "the sentence", "comments or more")
            else:
                row = _row(line, columns, words + 1)
                if words < limits.SENTENCE_WORDS and row.id == _NUMBERS[words + 1]:
                    words += 1
                elif last := _check_other_id(row.id, words, covered):
                    covered = last
                    range_line = number
                rows.append(row)
    except Unreadable:
        raise
    except UserError as error:
        raise UserError(f"{source}, line {number}: {error}") from None
    if comments:
        raise UserError(f"{source}, line {number - 1}: comments with no sentence after them. Is the file cut short?")


def _row(line: str, columns: tuple[str, ...], next_id: int) -> Row:
    values = line.split("\t")
    if len(values) != len(columns):
        values = line.rstrip().split("\t")
        if len(values) != len(columns):
            declared = "" if columns is STANDARD else ", as this CoNLL-U Plus file declares"
            raise UserError(f"expected {len(columns)} columns separated by tabs{declared}, found {len(values)}.")
    if "" in values:
        raise UserError(f"the {columns[values.index('')]} column is empty. Write _ for no value.")
    if " " in line:
        _check_spaces(values, columns)
    row = Row(*(values if columns is STANDARD else conllu_plus.standardised(values, columns, next_id)))
    if len(line) > limits.WORD_LETTERS:
        limits.check(max(len(row.form), len(row.lemma)), limits.WORD_LETTERS, "a word", "letters")
    check_feats(row.feats)
    return row


def _check_spaces(values: list[str], columns: tuple[str, ...]) -> None:
    values[-1] = values[-1].rstrip(" ") or BLANK  # invisible in an editor, and harmless
    for name, value in zip(columns, values, strict=True):
        inside_allowed = name not in ("ID", "UPOS", "HEAD", "DEPREL", "DEPS")
        if " " in (value[0] + value[-1] if inside_allowed else value):
            raise UserError(f"a stray space in the {name} column, {value!r}.")


@lru_cache(maxsize=50_000)
def check_feats(feats: str) -> None:
    if feats != BLANK:
        items = feats.split("|")
        if not all(map(_FEATURE.fullmatch, items)):
            raise UserError(f"features are written Name=Value|Name=Value, not {feats!r}.")
        if len({item.partition("=")[0] for item in items}) < len(set(items)):
            raise UserError(f"a feature is given twice in {feats!r}. Write two values as Name=One,Two.")


def _check_other_id(id_: str, words: int, covered: int) -> int:
    """Check an id that is not the next word's. Returns the last word of a range, else 0."""
    limits.check(words + id_.isdigit(), limits.SENTENCE_WORDS, "the sentence", "words or more")
    if match := _RANGE.fullmatch(id_):
        first, last = map(int, match.groups())
        if first != words + 1 or last < first or first <= covered:
            raise UserError(f"the range {id_} must start at word {words + 1}, run forwards and overlap no other.")
        return last
    if (match := _EMPTY_NODE.fullmatch(id_)) and int(match[1]) == words:
        return 0
    hint = ""
    if id_ == "1":
        hint = " Is a blank line missing above it?"
    elif re.search(r"\d[-/. ]\w|\w[-/. ]\d|^\d{5}$", id_):
        hint = " Did a spreadsheet turn a range such as 3-4 into a date?"
    raise UserError(f"expected the id {words + 1}, found {id_!r}.{hint}")


def _comments(sentence: Sentence) -> list[str]:
    """All but a declaration of columns, which belongs to a file."""
    return [line for line in sentence.comments if conllu_plus.KEY not in line or not conllu_plus.declared(line)]


def format_sentence(sentence: Sentence) -> str:
    """One sentence in the ten standard columns."""
    rows = [
        f"{r.id}\t{r.form}\t{r.lemma}\t{r.upos}\t{r.xpos}\t{r.feats}\t{r.head}\t{r.deprel}\t{r.deps}\t{r.misc}"
        for r in sentence.rows
    ]
    return "\n".join([*_comments(sentence), *rows, "\n"])


def format_each(sentences: Iterable[Sentence], columns: tuple[str, ...] | None = None) -> Iterator[str]:
    """A file, a sentence at a time, in these columns or else those that the first sentence declares."""
    for number, sentence in enumerate(sentences):
        if number == 0:
            columns = columns or conllu_plus.columns_of(sentence)
        if columns is None:
            yield format_sentence(sentence)
            continue
        comments = _comments(sentence)
        if number == 0:
            as_written = conllu_plus.columns_of(sentence) == columns
            comments = sentence.comments if as_written else [f"# {conllu_plus.KEY} = {' '.join(columns)}", *comments]
        rows = ["\t".join(conllu_plus.values_of(row, columns)) for row in sentence.rows]
        yield "\n".join([*comments, *rows, "\n"])


def format_all(sentences: Iterable[Sentence]) -> str:
    """A whole file. It is CoNLL-U Plus if any of the sentences declares columns."""
    listed = list(sentences)
    return "".join(format_each(listed, conllu_plus.columns_for(listed)))

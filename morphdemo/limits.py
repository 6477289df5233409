"""Sizes past which input is refused. docs/files.md lists them."""

from morphdemo.errors import UserError

UPLOAD_MB = 100
WHOLE_FILE_MB = 200  # unpacked, of a file that cannot be read as a stream
LINE_LETTERS = 10_000_000  # raw text to tag has no such limit
SENTENCE_WORDS = 2_000
WORD_LETTERS = 2_000  # web treebanks hold long addresses
LEMMA_LETTERS = 100
TABLE_CELLS = 2_000
PAGE_LEMMAS = 1_000
DOWNLOAD_CELLS = 1_000_000  # in the tables of one download from the page
WORD_FILE_CELLS = 20_000
BROWSER_FORMS = 20_000  # known forms kept outside a project
XLSX_ROWS = 1_048_575
PAGE_WORDS = 1_000_000
DICTIONARY_ENTRIES = 200_000
GLOSSED_READINGS = 40_000  # different glossed words that the grid's suggestions draw on; no limit on input
EXAMPLES = 1_000
TRAINING_SENTENCES = 100_000
TRAINING_FORMS = 500_000
QUEUED_JOBS = 8
VERSIONS = 50  # of a project's model, so that its archive stays under PROJECT_MB
CHECKPOINT_MB = 200
LOADED_MB = 48  # as stored, of the bundled and projects' models that stay in memory; no limit on input
PROJECT_MB = 1_000
SPACE_TRAINING_SENTENCES = 1_000
NAME_LETTERS = 100


def check(size: int, limit: int, what: str, unit: str) -> None:
    if size > limit:
        raise UserError(f"{what} has {size:,} {unit}; the limit is {limit:,}.")

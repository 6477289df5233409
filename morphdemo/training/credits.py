"""Who made the data that a base was trained on, from the data folder's tables."""

from morphdemo.formats.sources import INFLECTION, TAGGING, Sources
from morphdemo.learning.pretrainer import DataUsed
from morphdemo.models.config import Credit

_UNIMORPH = Credit(
    name="UniMorph inflection tables",
    source="sigmorphon/conll2017, sigmorphon/conll2018 and sigmorphon2020/task0-data",
    licence="CC BY-SA 3.0",
    contributors="The UniMorph and Wiktionary contributors; the SIGMORPHON shared task organisers",
)


def _treebank_credits(sources: Sources, used: DataUsed) -> list[Credit]:
    listed = sources.table(TAGGING, "languages.tsv")
    treebanks = {name for row in listed if row["lang"] in used.treebanks for name in row["treebanks"].split()}
    return [
        Credit(
            name=row["treebank"],
            source=f"{row['repository']} {row['revision']}",
            licence=row["licence"],
            contributors=row["contributors"],
        )
        for row in sources.table(TAGGING, "credits.tsv")
        if row["treebank"] in treebanks
    ]


def _lexicon_credits(sources: Sources, used: DataUsed) -> list[Credit]:
    """One for each lexicon from which a language's commonest tables were made."""
    rows = {
        (row["lang"], row["source"]): row
        for row in sources.table(INFLECTION, "common-credits.tsv")
        if row["lang"] in used.tables
    }
    return [
        Credit(
            name=f"Common words ({lang}): {source}",
            source=f"{source} {row['revision']}",
            licence=row["licence"],
            contributors=row["makers"],
        )
        for (lang, source), row in rows.items()
    ]


def credits_for(sources: Sources, used: DataUsed) -> list[Credit]:
    # Only the public collection lists its languages; a user's own tables are not UniMorph's.
    public_tables = used.tables and sources.table(INFLECTION, "languages.tsv")
    return [
        *_treebank_credits(sources, used),
        *_lexicon_credits(sources, used),
        *([_UNIMORPH] if public_tables else []),
    ]

"""What one person sees of a project: a sentence with its suggestions, and the way to the next."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache

from annotate import engines, ordering
from annotate.draft import GLOSS, Label, review_of
from annotate.editing import translation_key
from annotate.project import Project, draft_of, progress
from annotate.settings import Settings
from annotate.store import SENTENCE, Store, seen_by
from annotate.suggestions import remembered_gloss, suggest
from morphdemo.core.sentences import Sentence
from morphdemo.core.tags import parse_feats
from morphdemo.errors import UserError
from morphdemo.formats import interlinear
from morphdemo.formats.files import Json
from morphdemo.models.checkpoint import TAGGER
from morphdemo.models.library import Library


@lru_cache(maxsize=8)
def _pool(engine: engines.Engine | None, sentences: tuple[tuple[str, tuple[str, ...]], ...]) -> ordering.Pool:
    forms = {key: list(some) for key, some in sentences}
    return ordering.Pool.of(forms, engine.model.tagger if engine else None, engine.lang if engine else "")


@dataclass
class Desk:
    project: Project
    author: str
    library: Library

    @cached_property
    def settings(self) -> Settings:
        return self.project.settings()

    @cached_property
    def engine(self) -> engines.Engine | None:
        return engines.engine(self.project, self.settings, self.library, TAGGER, drafts=True)

    def view(self, key: str) -> Json:
        with self.project.reading() as db:
            draft = draft_of(db, key, self.author)
        sentence, engine = draft.sentence, self.engine
        tagger = engine.model.tagger if engine else None
        # Outside a transaction, so that saves never wait for the model.
        analyses = tagger.analyse([sentence.forms], engine.lang)[0] if tagger and engine else []
        tokens = {word.id: token for token, words in sentence.tokens() if len(words) > 1 for word in words}
        with self.project.reading() as db:
            words = [
                {
                    "form": word.form,
                    "token": word.id in tokens and {"id": tokens[word.id].id, "form": tokens[word.id].form},
                    "label": Label.of(word),
                    "review": review_of(word),
                    "gloss": word.note(GLOSS) or "",
                    "suggestion": asdict(suggestion),
                }
                for word, suggestion in zip(
                    sentence.words, suggest(db, self.author, sentence.forms, tagger, analyses), strict=True
                )
            ]
            ((number,),) = db.query(
                "SELECT count(*) FROM sentences WHERE author = '' AND position <= :at", at=self._position(db, key)
            )
            return {
                "key": key,
                "number": number,
                "text": sentence.text,
                "translation": sentence.comment(translation_key(sentence)) or "",
                "flags": asdict(draft.flags),
                "words": words,
                "model": engine and engine.description,
                "progress": progress(db, self.author),
            }

    @staticmethod
    def _position(db: Store, key: str | None) -> float:
        return float((db.get(SENTENCE, key or "") or {}).get("position", 0))

    def numbered(self, number: int) -> str | None:
        with self.project.reading() as db:
            rows = db.query(
                "SELECT key FROM sentences WHERE author = '' ORDER BY position LIMIT 1 OFFSET :n", n=max(number, 1) - 1
            )
        return rows[0][0] if rows else None

    def following(self, key: str | None, order: str) -> str | None:
        """The next sentence to work on: `useful`, `text`, or the next that is `flagged` or `skipped`."""
        with self.project.reading() as db:
            after = self._position(db, key)
            if order != ordering.USEFUL:
                return next(
                    (
                        other
                        for other in ordering.waiting(db, self.author, order, after, 2)
                        if other != key or order != ordering.TEXT
                    ),
                    None,
                )
            keys = [other for other in ordering.waiting(db, self.author, ordering.TEXT) if other != key]
            if not keys:
                return None
            # The pool is a fixed stretch of the text as added, so that the model reads it once, not after each edit.
            texts = ordering.stretch(db, keys[0])
        pool = _pool(self.engine, tuple(texts.items()))
        with self.project.reading() as db:
            keys = ordering.untouched(db, self.author, [other for other in keys if other in texts])
            return pool.most_useful(keys, ordering.known_forms(db, pool.frequencies))

    def inventory(self) -> Json:
        """What the grid completes: each part of speech's features and values, and the project's special letters."""
        with self.project.reading() as db:
            used = db.query(
                f"""SELECT upos, feats FROM words WHERE upos != '_' AND {seen_by("words")}
                    GROUP BY 1, 2 ORDER BY count(*) DESC""",
                author=self.author,
            )
            forms = db.query("SELECT DISTINCT form FROM words LIMIT 20000")
        scheme = self.engine.model.tagger.schemes[self.engine.lang].tags if self.engine else {}
        features: dict[str, dict[str, dict[str, None]]] = {}
        totals, shares = defaultdict[str, float](float), defaultdict[tuple[str, str], float](float)
        for tag, count in scheme.items():
            totals[tag.upos] += count
            for name in tag.features:
                shares[tag.upos, name] += count
        common = sorted(
            (tag for tag in scheme if all(shares[tag.upos, n] > 0.03 * totals[tag.upos] for n in tag.features)),
            key=lambda tag: -scheme[tag],
        )
        for upos, feats in [*used, *common]:  # a model's rare features would only crowd the controls
            features.setdefault(upos, {})
            for name, value in parse_feats(feats).items():
                features[upos].setdefault(name, {})[value] = None
        letters = sorted({letter for (form,) in forms for letter in form if letter.isalpha() and not letter.isascii()})
        return {
            "features": {
                upos: {name: list(values) for name, values in names.items()} for upos, names in features.items()
            },
            "letters": letters[:80],
        }

    def example(self, key: str) -> Json:
        """The sentence as a Leipzig-style example. Only reviewed labels are glossed."""
        with self.project.reading() as db:
            sentence: Sentence = draft_of(db, key, self.author).sentence
            for word in sentence.words:
                word.set_note(GLOSS, word.note(GLOSS) or remembered_gloss(db, word.lemma))
        if not any(word.tag for word in sentence.words):
            raise UserError("Review the sentence's words first: only reviewed labels are glossed.")
        translation = sentence.comment(translation_key(sentence)) or ""
        return {
            "text": interlinear.as_text(sentence, translation),
            "latex": interlinear.as_latex(sentence, translation),
        }

"""Teaching a tokenizer from sentences whose words are known."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from morphdemo.core.cells import Entry
from morphdemo.core.sentences import Row, Sentence
from morphdemo.core.spelling import compose, decompose, fold, word_key
from morphdemo.tokenizing import multiword, perceptron
from morphdemo.tokenizing.clitic_learning import find_clitics, teach_hosts
from morphdemo.tokenizing.clitics import Clitics
from morphdemo.tokenizing.gaps import atoms_of, gaps, shape
from morphdemo.tokenizing.multiword import Rule
from morphdemo.tokenizing.orthography import Orthography
from morphdemo.tokenizing.orthography_learning import learn_orthography
from morphdemo.tokenizing.perceptron import NOTHING, Decision
from morphdemo.tokenizing.sentence_ends import learn_sentence_ends
from morphdemo.tokenizing.tokenizer import END, Tokenizer, has_quotation, locate, opens_clause, runs_of

_POOLED_ROUNDS = 3
_OWN_ROUNDS = 6
_SENTENCES_TO_COMPARE = 200
_USUAL = 0.02  # the share of words from which a mark is part of a project's spelling


def _gap_decisions(tokenizer: Tokenizer, sentence: Sentence) -> Iterator[Decision]:
    text = compose(sentence.text)
    spans = locate(text, (compose(token.form) for token, _ in sentence.tokens()))
    if None in spans:
        return
    ends = {span[1] for span in spans if span}
    runs = runs_of(text)
    quoted = has_quotation(text)
    clitics = tokenizer.clitics
    for i, (run, span) in enumerate(zip(runs, locate(text, runs), strict=True), 1):
        if span is None or run.isalpha() and "ʼ" not in run:
            continue
        usual = tokenizer.orthography.usual_letters(run)
        atoms = atoms_of(usual)
        following = shape(runs[i][0])[0] if i < len(runs) else END
        for (_, end), join in zip(atoms, gaps(usual, atoms, following, quoted), strict=False):
            yield [NOTHING, join], int(span[0] + end not in ends)
        for start, attachment in clitics.find_marked(fold(usual)) if clitics.own_tokens else ():
            yield [NOTHING, clitics.marked_option(attachment)], int(span[0] + start + len(attachment.host) in ends)


def _word_decisions(tokenizer: Tokenizer, sentence: Sentence) -> Iterator[Decision]:
    pairs = list(sentence.tokens())
    plain = tokenizer.orthography.plain
    clitics = tokenizer.clitics
    neighbours = ["", *(token.form for token, _ in pairs), ""]
    for i, (token, words) in enumerate(pairs):
        if not tokenizer.may_split(token.form):
            continue
        key = fold(plain(token.form))
        gold = [fold(plain(word.form)) for word in words]
        before = word_key(neighbours[i])
        after = word_key(neighbours[i + 2])
        if rules := tokenizer.splitter.matching(key):
            outcomes = [[key], *(rule.apply(key) for rule in rules)]
            if gold in outcomes or gold in _clitic_readings(clitics, key):
                options = tokenizer.rule_options(plain(token.form), rules, before, after)
                yield options, outcomes.index(gold) if gold in outcomes else 0
        if solid := clitics.find_solid(key):
            outcomes = [[key], *(clitics.words(key, reading) for reading in solid)]
            if gold in outcomes:
                options = [NOTHING, *(clitics.solid_option(reading, opens_clause(before)) for reading in solid)]
                yield options, outcomes.index(gold)
        for _, attachment in () if clitics.own_tokens else clitics.find_marked(key):
            yield [NOTHING, clitics.marked_option(attachment)], int(len(words) > 1)


def _decisions(tokenizer: Tokenizer, sentences: Sequence[Sentence]) -> list[Decision]:
    kinds = (_gap_decisions, _word_decisions)
    return [decision for sentence in sentences for kind in kinds for decision in kind(tokenizer, sentence)]


def _clitic_readings(clitics: Clitics, key: str) -> list[list[str]]:
    marked = [] if clitics.own_tokens else [attachment for _, attachment in clitics.find_marked(key)]
    return [clitics.words(key, attachment) for attachment in (*marked, *clitics.find_solid(key))]


def _is_typo(token: Row, words: Sequence[Row]) -> bool:
    return any("Typo=Yes" in row.feats for row in (token, *words))


def _rules(sentences: Sequence[Sentence], orthography: Orthography, clitics: Clitics) -> list[Rule]:
    """Rules for the multiword tokens that are not verbs with pronouns."""
    splits: list[tuple[str, list[str]]] = []
    typos = Counter[tuple[str, tuple[str, ...]]]()
    for sentence in sentences:
        for token, words in sentence.tokens() if len(sentence.rows) > len(sentence.words) else ():
            if len(words) > 1:
                key = fold(orthography.plain(token.form))
                gold = [fold(orthography.plain(word.form)) for word in words]
                if _is_typo(token, words):
                    typos[key, tuple(gold)] += 1
                elif gold not in _clitic_readings(clitics, key):
                    splits.append((key, gold))
    # A recurring slip such as `dont` is worth a rule of its own, unless it is also a word, as `its` is.
    real = {word_key(word.form) for sentence in sentences for word in sentence.words} if typos else set()
    slips = [Rule(key, "", gold) for (key, gold), count in typos.items() if count > 1 and key not in real]
    return [*multiword.find_rules(splits), *slips]


def learn(
    own: Sequence[Sentence],
    others: Sequence[Sentence] = (),
    entries: Sequence[Entry] = (),
    lang: str | None = None,
    start: Tokenizer | None = None,
    orthography: Orthography | None = None,
) -> Tokenizer:
    """A language's tokenizer, with its orthography and what tells its sentences' ends.

    `others` are sentences that help, but give way where their conventions differ. `entries` are inflection tables.
    It goes on from what `start` knows of splitting, and learns an orthography unless given one.
    """
    start = start or Tokenizer()
    sentences = [*own, *others]
    orthography = orthography or learn_orthography(sentences, entries)
    clitics = start.clitics if start.clitics != Clitics() else find_clitics(sentences)
    rules = [*start.splitter.rules, *_rules(sentences, orthography, clitics)]
    learner = Tokenizer(start.weights, rules, orthography, clitics)
    decisions = _decisions(learner, own)
    pooled = _decisions(learner, [sentence for sentence in others if sentence.comment("text")])
    weights = start.weights
    if clitics is not start.clitics:
        hosts, made_up = teach_hosts(clitics, sentences, entries)
        weights = weights | hosts
        decisions += made_up
    if pooled:
        weights = perceptron.learn(weights, [pooled + decisions] * _POOLED_ROUNDS)
    weights = perceptron.learn(weights, [decisions] * _OWN_ROUNDS)
    return Tokenizer(weights | learn_sentence_ends(sentences, lang), rules, orthography, clitics)


def _mistakes(tokenizer: Tokenizer, sentences: Sequence[Sentence]) -> int:
    """How many of the sentences' words a tokenizer would not find."""
    return sum(
        len(set(map(word_key, sentence.forms)) - set(map(fold, tokenizer.tokenize(compose(sentence.text)).forms)))
        for sentence in sentences[:_SENTENCES_TO_COMPARE]
    )


def adapt(base: Tokenizer, sentences: Sequence[Sentence], lang: str, source: str) -> Tokenizer:
    """A project's tokenizer, from that of the `source` language, which is its own or a relative."""
    if source == lang:
        return learn(sentences, lang=lang, start=base, orthography=_still_true(base.orthography, sentences))
    # A relative's contractions help Galician; a stranger's would only cut words at random. Its spelling is its own.
    return learn(sentences, lang=lang, start=min([Tokenizer(), base], key=lambda start: _mistakes(start, sentences)))


def _still_true(orthography: Orthography, sentences: Sequence[Sentence]) -> Orthography:
    """An orthography that drops no marks if these sentences write them, in their forms and their lemmas alike."""
    words = [word for sentence in sentences for word in sentence.words]

    def is_spelling(mark: str) -> bool:
        return sum(mark in decompose(w.form) and mark in decompose(w.lemma) for w in words) > _USUAL * len(words)

    if any(map(is_spelling, orthography.optional_marks)):
        return replace(orthography, optional_marks="", occasional_marks="")
    return orthography

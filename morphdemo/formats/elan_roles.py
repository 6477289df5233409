"""Guessing what ELAN's tiers hold. Names are only hints: the hierarchy and the content decide."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from morphdemo.formats.eaf import ASSOCIATION, Annotation, Eaf, EafTier, overlapping
from morphdemo.formats.glossed.line_roles import guess_roles
from morphdemo.formats.glossed.records import Role
from morphdemo.formats.glossed.roles import (
    SAMPLE_RECORDS,
    Lines,
    Sample,
    first_with,
    has_categories,
    is_identifier,
    named_role,
    share,
)

_DEPENDENT = (Role.TRANSLATION, Role.NOTE, Role.GLOSSES, Role.MORPHEMES, Role.WORDS, Role.POS, Role.REFERENCE)
_SENTENCE_ROLES = (Role.REFERENCE, Role.TRANSLATION, Role.NOTE, Role.TITLE, Role.SPEAKER)
_WORD_SAMPLE = 500


def _values(tier: EafTier) -> list[str]:
    return [annotation.value for annotation in tier.annotations[:_WORD_SAMPLE] if annotation.value]


def _has_single_items(tier: EafTier) -> bool:
    values = _values(tier)
    return share(" " not in value for value in values) > 0.8 and not is_identifier(values)


def divides(tier: EafTier) -> bool:
    """Whether a tier cuts its parent's annotations into parts. Some files declare a translation a subdivision too."""
    if not tier.parent or tier.is_timed and tier.children and not _has_single_items(tier):
        return True
    if tier.constraint == ASSOCIATION:
        return False
    hint = named_role(tier.name)
    if any(len(parts) > 1 for parent, parts in tier.by_parent.items() if parent):
        return hint not in (Role.TRANSLATION, Role.NOTE) or _has_single_items(tier)
    return hint in (Role.WORDS, Role.MORPHEMES) and (_has_single_items(tier) or not _values(tier))


class Tree:
    """A root tier and all under it: usually what one speaker says."""

    def __init__(self, root: EafTier) -> None:
        self.root = root
        self.divides = cache(divides)

    def unit(self, tier: EafTier) -> EafTier:
        """The tier whose annotations this one says something about: a sentence's, a word's or a morpheme's."""
        return next(above for above in reversed(tier.lineage()) if self.divides(above))

    def about(self, unit: EafTier) -> list[EafTier]:
        return [tier for tier in unit.family() if self.unit(tier) is unit]

    def parts(self, unit: EafTier) -> list[EafTier]:
        """The tiers that divide a unit, those with most below them first."""
        parts = [
            tier for tier in unit.family() if tier.parent and self.divides(tier) and self.unit(tier.parent) is unit
        ]
        parts = [tier for tier in parts if tier is not unit and named_role(tier.name) != Role.IGNORE]
        return sorted(parts, key=lambda tier: -sum(len(below.annotations) for below in tier.family()))


def _sample(annotations: Sequence[Annotation], tiers: Iterable[EafTier], most: int) -> list[dict[str, str]]:
    tiers = list(tiers)
    return [{tier.name: tier.line(annotation) for tier in tiers} for annotation in annotations[:most]]


def _attach_free_tiers(eaf: Eaf, chosen: Mapping[str, Role]) -> list[EafTier]:
    """Hang tiers that have no parent, but say something about another's annotations, from that one. Gives the roots."""
    hosts: list[EafTier] = []
    free = []
    spans: set[tuple[float, float]] = set()

    def is_dependent(tier: EafTier) -> bool:
        role = chosen.get(tier.name) or named_role(tier.name)
        if tier.children:  # a tree of its own, unless it is of single words
            return role in (Role.TRANSLATION, Role.NOTE) or role == Role.WORDS and _has_single_items(tier)
        return role in _DEPENDENT

    for tier in sorted(eaf.roots, key=lambda tier: (is_dependent(tier), not tier.children)):
        coincides = share((annotation.begin, annotation.end) in spans for annotation in tier.annotations) > 0.8
        repeats = coincides and not tier.children and chosen.get(tier.name) != Role.TEXT
        if hosts and (repeats or is_dependent(tier)):
            free.append(tier)
        else:
            hosts.append(tier)
            spans |= {(annotation.begin, annotation.end) for annotation in tier.annotations}
    for tier in free:
        candidates = [host for host in hosts if host.participant == tier.participant != ""] or hosts
        groups: defaultdict[EafTier, list[Annotation]] = defaultdict(list)
        for annotation in tier.annotations:
            parents = filter(None, (overlapping(host.annotations, annotation) for host in candidates))
            annotation.parent = min(
                parents, key=lambda p: abs(p.begin - annotation.begin) + abs(p.end - annotation.end), default=None
            )
            if annotation.parent:
                groups[annotation.parent.tier].append(annotation)
        # One tier of translations may serve several speakers: each gets its own view of it.
        for place, host in enumerate(sorted(groups, key=lambda host: -len(groups[host])) or candidates[:1]):
            view = replace(tier, children=[]) if place else tier
            view.parent = host
            view.annotations = groups[host]
            view.by_parent = defaultdict(list)
            host.children.append(view)
            for annotation in view.annotations:
                annotation.tier = view
                view.by_parent[annotation.parent].append(annotation)
    return [tier for tier in eaf.tiers.values() if tier in hosts]


def speakers_trees(eaf: Eaf, chosen: Mapping[str, Role]) -> list[Tree]:
    """One for each root, or for each of its branches where those hold different speakers' sentences."""
    trees: list[Tree] = []
    for root in _attach_free_tiers(eaf, chosen):
        branches = [
            tier for tier in root.children if tier.is_timed and tier.annotations and not _has_single_items(tier)
        ]
        trees += map(Tree, branches if len({branch.participant for branch in branches} - {""}) > 1 else [root])
    return trees


def _find_words(tree: Tree, chosen: Mapping[str, Role]) -> tuple[EafTier, EafTier | None]:
    """The tiers that divide a tree into sentences and into words."""
    for tier in tree.root.family():
        if chosen.get(tier.name) == Role.WORDS and (words := tree.unit(tier)).parent:
            return tree.unit(words.parent), words
    sentences = tree.root
    while parts := [part for part in tree.parts(sentences) if chosen.get(part.name) != Role.IGNORE]:
        holds_words = _has_single_items(parts[0]) or named_role(parts[0].name) == Role.WORDS
        if holds_words and chosen.get(parts[0].name) != Role.TEXT:
            return sentences, parts[0]
        sentences = parts[0]
    return sentences, None


def _word_roles(tree: Tree, words: EafTier, roles: dict[str, Role]) -> None:
    tiers = tree.about(words)
    lines = Lines(_sample(words.annotations, words.family(), _WORD_SAMPLE))

    def assign(role: Role, tier: EafTier) -> None:
        if not first_with(roles, role):
            roles.setdefault(tier.name, role)

    def spells_words(tier: EafTier) -> bool:
        return lines.resemble(tier.name, words.name)

    parts = tree.parts(words)
    candidates = [
        *(tier for tier in parts if spells_words(tier) and named_role(tier.name) == Role.MORPHEMES),
        *(tier for tier in parts if spells_words(tier) and tier.children),
        *(tier for tier in parts if named_role(tier.name) == Role.MORPHEMES),
        *(tier for tier in tiers[1:] if spells_words(tier) and lines.is_segmented(tier.name)),
        *(tier for tier in tiers[1:] if named_role(tier.name) == Role.MORPHEMES),
        *(tier for tier in parts if tier.children and named_role(tier.name) is None),
        *(tier for tier in parts if spells_words(tier)),
    ]
    for tier in candidates:
        assign(Role.MORPHEMES, tier)
    morphemes = next((tier for tier in words.family() if roles.get(tier.name) == Role.MORPHEMES), None)
    if any(lines.is_segmented(tier.name) and lines.cut_alike(words.name, tier.name) for tier in tiers[1:]):
        assign(Role.MORPHEMES, words)  # the words themselves are hyphenated
    assign(Role.WORDS, words)
    by_morpheme = tree.about(tree.unit(morphemes)) if morphemes and tree.unit(morphemes) is not words else []

    def is_analysis(tier: EafTier) -> bool:
        if (hint := named_role(tier.name)) in (Role.GLOSSES, Role.POS, Role.IGNORE, Role.NOTE):
            return hint in (Role.GLOSSES, Role.POS)
        return lines.is_language(tier.name) and not lines.resemble(tier.name, (morphemes or words).name)

    # Tiers that their names explain come first.
    for tier in sorted([*by_morpheme, *tiers, *parts], key=lambda tier: named_role(tier.name) is None):
        hint = named_role(tier.name)
        cut = tier in by_morpheme or tier in parts or not by_morpheme and lines.is_segmented(tier.name)
        if hint in (Role.LEMMA, Role.TAG, Role.GUESSES, Role.WORD_GLOSS, Role.MORPHEME_POS):
            assign(hint, tier)
        elif not is_analysis(tier):
            continue
        elif hint == Role.POS or hint != Role.GLOSSES and has_categories(_values(tier)):
            assign(Role.MORPHEME_POS if cut else Role.POS, tier)
        elif cut or not by_morpheme and not first_with(roles, Role.GLOSSES):
            assign(Role.GLOSSES, tier)
        elif hint:
            assign(Role.WORD_GLOSS, tier)


def _sentence_roles(tree: Tree, sentences: EafTier, words: EafTier, roles: dict[str, Role]) -> None:
    """What stands beside a tier of words: the reference, the running text, translations and notes."""
    tiers = tree.about(sentences)
    lines = Lines(_sample(sentences.annotations, [*tiers, words], SAMPLE_RECORDS))
    hints = {tier.name: named_role(tier.name) for tier in tiers}
    free = [name for name in hints if name not in roles]
    for name in free:
        if is_identifier(lines.values(name)) and hints[name] not in (Role.TITLE, Role.SPEAKER):
            roles[name] = Role.IGNORE if first_with(roles, Role.REFERENCE) else Role.REFERENCE
    above = [tier.name for tier in reversed(words.lineage()) if tier.name in free and lines.values(tier.name)]
    alike = [name for name in free if lines.resemble(name, words.name)]
    texts = [
        name for name in (*above, *alike) if name not in roles and (hints[name] != Role.REFERENCE or name in alike)
    ]
    if texts and not first_with(roles, Role.TEXT):
        roles[texts[0]] = Role.TEXT
    rest = [name for name in free if name not in roles and name not in alike]
    for name in rest:
        if (hint := hints[name]) in _SENTENCE_ROLES and (hint == Role.TRANSLATION or not first_with(roles, hint)):
            roles[name] = hint
    for name in rest:
        # FLEx calls a sentence's translation its gloss.
        wanted = hints[name] == Role.GLOSSES or hints[name] != Role.IGNORE and not first_with(roles, Role.TRANSLATION)
        if wanted and lines.is_prose(name) and not lines.is_segmented(name):
            roles.setdefault(name, Role.TRANSLATION)


def _line_roles(names: Sequence[str], sample: Sample, chosen: Mapping[str, Role]) -> dict[str, Role]:
    """Where tiers hold whole lines. The first is the parent of the others, and is often named after its speaker."""
    values = Lines(sample).values(names[0])
    given = {names[0]: Role.REFERENCE} if is_identifier(values) else {}
    roles = guess_roles(names, sample, given | dict(chosen))
    spoken = values and named_role(names[0]) not in (Role.IGNORE, Role.TITLE, Role.NOTE) and not given
    if spoken and not {Role.TEXT, Role.WORDS, Role.MORPHEMES} & set(roles.values()):
        return guess_roles(names, sample, {names[0]: Role.TEXT, **chosen})
    return roles


def guess_tree_roles(tree: Tree, chosen: Mapping[str, Role]) -> dict[str, Role]:
    names = [tier.name for tier in tree.root.family()]
    roles = {name: role for name, role in chosen.items() if name in names}
    sentences, words = _find_words(tree, chosen)
    if words:
        _word_roles(tree, words, roles)
        _sentence_roles(tree, sentences, words, roles)
    else:
        tiers = tree.about(sentences)
        sample = _sample(sentences.annotations, tiers, SAMPLE_RECORDS)
        roles |= _line_roles([tier.name for tier in tiers], sample, roles)
    for tier in sentences.lineage()[:-1]:
        if named_role(tier.name) == Role.TITLE:
            roles.setdefault(tier.name, Role.TITLE)
    return {name: roles.get(name, Role.IGNORE) for name in names}


def guess_elan_roles(trees: Sequence[Tree], chosen: Mapping[str, Role]) -> dict[str, Role]:
    """A lone tier of another type than the fullest tree's holds gestures or the like, not speech."""
    roles: dict[str, Role] = {}
    fullest = max(trees, key=lambda tree: sum(len(tier.annotations) for tier in tree.root.family()), default=None)
    for tree in trees:
        assert fullest
        root = tree.root
        kinds = {tier.element.get("LINGUISTIC_TYPE_REF") for tier in (root, fullest.root)}
        if len(kinds) > 1 and not root.children and named_role(root.name) != Role.TEXT:
            roles[root.name] = chosen.get(root.name, Role.IGNORE)
        else:
            roles |= guess_tree_roles(tree, chosen)
    return roles

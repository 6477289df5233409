"""ELAN's XML as a tree of tiers and annotations, whatever they hold."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise

from lxml import etree

from morphdemo.errors import UserError
from morphdemo.formats import xmlfiles
from morphdemo.formats.glossed.records import Source
from morphdemo.formats.xmlfiles import Element, child

ASSOCIATION = "Symbolic_Association"
SUBDIVISION = "Symbolic_Subdivision"
TIME_SUBDIVISION = "Time_Subdivision"
_CONSTRAINTS = {
    ASSOCIATION: "One annotation for each annotation of the parent tier",
    SUBDIVISION: "Ordered parts of an annotation of the parent tier",
}
_BEGIN = "TIME_SLOT_REF1"
_END = "TIME_SLOT_REF2"
_INDENT = "    "
_ORDER = ("LICENSE", "HEADER", "TIME_ORDER", "TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE", "CONSTRAINT")


@dataclass(eq=False, slots=True)
class Annotation:
    element: Element  # an ALIGNABLE_ANNOTATION or a REF_ANNOTATION
    tier: "EafTier"
    value: str
    parent: "Annotation | None" = None
    begin: float = 0.0  # a time that the file leaves open is spread between its neighbours, only to put things in order
    end: float = 0.0

    def set(self, value: str) -> None:
        if value != self.value:
            self.value = value
            holder = self.element.find("ANNOTATION_VALUE")
            xmlfiles.set_text(child(self.element, "ANNOTATION_VALUE") if holder is None else holder, value)
            self.element.attrib.pop("CVE_REF", None)  # ELAN would put the vocabulary's old entry back


@dataclass(eq=False)
class EafTier:
    name: str
    element: Element
    constraint: str  # empty for a tier that has no parent in the file
    parent: "EafTier | None" = None
    children: list["EafTier"] = field(default_factory=list)
    annotations: list[Annotation] = field(default_factory=list)
    by_parent: defaultdict[Annotation | None, list[Annotation]] = field(default_factory=lambda: defaultdict(list))

    @property
    def is_timed(self) -> bool:
        return not self.constraint.startswith("Symbolic")

    @property
    def participant(self) -> str:
        return " ".join(self.element.get("PARTICIPANT", "").split())

    def lineage(self) -> list["EafTier"]:
        """From its root down to itself."""
        return [*self.parent.lineage(), self] if self.parent else [self]

    def family(self) -> Iterator["EafTier"]:
        """Itself and all below it."""
        yield self
        for tier in self.children:
            yield from tier.family()

    def under(self, annotation: Annotation) -> list[Annotation]:
        """This tier's annotations that belong to one of another tier in its tree."""
        if annotation.tier is self:
            return [annotation]
        if annotation.tier is self.parent:
            return self.by_parent.get(annotation, [])
        if self.parent and annotation.tier in self.lineage():
            return [below for above in self.parent.under(annotation) for below in self.by_parent.get(above, ())]
        return self.under(annotation.parent) if annotation.parent else []

    def line(self, annotation: Annotation) -> str:
        return " ".join(below.value for below in self.under(annotation) if below.value)


def overlapping(parents: Sequence[Annotation], annotation: Annotation) -> Annotation | None:
    """Among annotations in their order, the one that holds the middle of another."""
    middle = (annotation.begin + annotation.end) / 2
    at = bisect_right(parents, middle, key=lambda parent: parent.begin) - 1
    return parents[at] if at >= 0 and middle <= parents[at].end else None


class Eaf:
    """An ELAN file, with the means to change its annotations and keep it valid."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self.root = xmlfiles.parse(source)
        self._slots = {slot.get("TIME_SLOT_ID"): slot for slot in self.root.iter("TIME_SLOT")}
        values = ((name, slot.get("TIME_VALUE", "")) for name, slot in self._slots.items())
        self._times = {name: float(value) for name, value in values if re.fullmatch("[0-9]{1,12}", value)}
        types = self.root.iterchildren("LINGUISTIC_TYPE")
        constraints = {kind.get("LINGUISTIC_TYPE_ID"): kind.get("CONSTRAINTS", "") for kind in types}
        self.tiers: dict[str, EafTier] = {}
        for element in self.root.iterchildren("TIER"):
            constraint = constraints.get(element.get("LINGUISTIC_TYPE_REF"), "")
            if not constraint and element.find("ANNOTATION/REF_ANNOTATION") is not None:
                constraint = SUBDIVISION
            name = element.get("TIER_ID", "")
            self.tiers[name] = EafTier(name, element, constraint if element.get("PARENT_REF") else "")
        for tier in self.tiers.values():
            if name := tier.element.get("PARENT_REF"):
                if name not in self.tiers or tier in self.tiers[name].lineage():
                    raise self._fault(tier.element, f"the tier {tier.name} has no parent {name} above it")
                tier.parent = self.tiers[name]
                tier.parent.children.append(tier)
        for root in self.roots:
            for tier in root.family():
                self._read(tier)
        numbers = [
            *self.root.xpath("//@ANNOTATION_ID"),
            *self.root.xpath("HEADER/PROPERTY[@NAME='lastUsedAnnotationId']/text()"),
        ]
        self._last_id = max(
            (int(match[1]) for name in numbers if (match := re.search(r"([0-9]{1,15})$", name))), default=0
        )
        self._slot_names = (
            name for number in count(len(self._slots) + 1) if (name := f"ts{number}") not in self._slots
        )
        self._changed: set[EafTier] = set()

    @property
    def roots(self) -> list[EafTier]:
        return [tier for tier in self.tiers.values() if not tier.parent]

    @property
    def recording(self) -> str:
        """The first sound file, or else the first video."""
        media = sorted(self.root.iter("MEDIA_DESCRIPTOR"), key=lambda item: "audio" not in item.get("MIME_TYPE", ""))
        return xmlfiles.file_name(media[0].get("MEDIA_URL", "")) if media else ""

    def where(self, element: Element) -> str:
        return f"{self._source.name}, line {element.sourceline}"

    def _fault(self, element: Element, cause: str) -> UserError:
        return UserError(f"{self.where(element)}: {cause}.")

    def _read(self, tier: EafTier) -> None:
        for element in tier.element.iter("ALIGNABLE_ANNOTATION", "REF_ANNOTATION"):
            tier.annotations.append(Annotation(element, tier, xmlfiles.text_of(element.find("ANNOTATION_VALUE"))))
        parents = tier.parent.annotations if tier.parent else []
        if tier.is_timed:
            self._place_in_time(tier)
            for annotation in tier.annotations:
                annotation.parent = overlapping(parents, annotation)
                tier.by_parent[annotation.parent].append(annotation)
            return
        by_id = {parent.element.get("ANNOTATION_ID"): parent for parent in parents}
        for annotation in tier.annotations:
            if (reference := annotation.element.get("ANNOTATION_REF")) not in by_id:
                raise self._fault(annotation.element, f"the parent tier of {tier.name} has no annotation {reference}")
            parent = annotation.parent = by_id[reference]
            annotation.begin = parent.begin
            annotation.end = parent.end
            tier.by_parent[parent].append(annotation)
        for siblings in tier.by_parent.values():
            if len(siblings) > 1:
                siblings[:] = _chained(siblings)

    def _place_in_time(self, tier: EafTier) -> None:
        following = {annotation.element.get(_BEGIN): annotation.element.get(_END) for annotation in tier.annotations}
        for first in [name for name in following if name in self._times]:
            chain = [following[first]]
            while chain[-1] not in self._times and chain[-1] in following and len(chain) <= len(following):
                chain.append(following[chain[-1]])
            step = (self._times.get(chain[-1], self._times[first]) - self._times[first]) / len(chain)
            for place, name in enumerate(chain, 1):
                self._times.setdefault(name, self._times[first] + place * step)
        last = 0.0
        for annotation in tier.annotations:
            if not all(annotation.element.get(side) in self._slots for side in (_BEGIN, _END)):
                raise self._fault(
                    annotation.element, f"an annotation of {tier.name} has a time slot that is not declared"
                )
            annotation.begin = self._times.get(annotation.element.get(_BEGIN), last)
            annotation.end = last = self._times.get(annotation.element.get(_END), annotation.begin)
        tier.annotations.sort(key=lambda annotation: annotation.begin)

    def times(self, annotation: Annotation | None) -> tuple[int, int] | None:
        """The narrowest span that the file itself gives an annotation."""
        if annotation is None:
            return None
        slots = [self._slots.get(annotation.element.get(side)) for side in (_BEGIN, _END)]
        if all(slot is not None and slot.get("TIME_VALUE") for slot in slots):
            return int(annotation.begin), int(annotation.end)
        return self.times(annotation.parent)

    def _declare(self, tag: str, **attributes: str) -> Element:
        """Add an element where the schema wants it."""
        earlier = list(self.root.iterchildren(*_ORDER[: _ORDER.index(tag) + 1]))
        element = child(self.root, tag, **attributes)
        if earlier:
            earlier[-1].addnext(element)
        return element

    def add_tier(self, name: str, parent: EafTier | None, constraint: str, participant: str = "") -> EafTier:
        kind = f"morphdemo-{constraint.rpartition('_')[2].lower() or 'utterance'}"
        if not self.root.xpath("LINGUISTIC_TYPE[@LINGUISTIC_TYPE_ID=$kind]", kind=kind):
            timed = "false" if constraint else "true"
            self._declare(
                "LINGUISTIC_TYPE",
                CONSTRAINTS=constraint,
                GRAPHIC_REFERENCES="false",
                LINGUISTIC_TYPE_ID=kind,
                TIME_ALIGNABLE=timed,
            )
        if constraint and not self.root.xpath("CONSTRAINT[@STEREOTYPE=$name]", name=constraint):
            self._declare("CONSTRAINT", DESCRIPTION=_CONSTRAINTS[constraint], STEREOTYPE=constraint)
        stem, at, speaker = name.partition("@")
        names = (f"{stem}{at}{speaker}" if number == 1 else f"{stem}@{speaker}{number}" for number in count(1))
        name = next(name for name in names if name not in self.tiers)
        above = parent.name if parent else ""
        participant = parent.participant if parent else participant
        element = self._declare(
            "TIER", LINGUISTIC_TYPE_REF=kind, PARENT_REF=above, PARTICIPANT=participant, TIER_ID=name
        )
        tier = self.tiers[name] = EafTier(name, element, constraint, parent)
        if parent:
            parent.children.append(tier)
        return tier

    def add_slot(self, time: float | None, after: str | None = None) -> str:
        name = next(self._slot_names)
        value = "" if time is None else str(int(time))
        self._slots[name] = child(self.root.find("TIME_ORDER"), "TIME_SLOT", TIME_SLOT_ID=name, TIME_VALUE=value)
        if after:
            self._slots[after].addnext(self._slots[name])
        if time is not None:
            self._times[name] = time
        return name

    def add(self, tier: EafTier, value: str, parent: Annotation | None = None, slots: Sequence[str] = ()) -> Annotation:
        self._last_id += 1
        self._changed.add(tier)
        holder = child(tier.element, "ANNOTATION")
        element = child(
            holder, "ALIGNABLE_ANNOTATION" if tier.is_timed else "REF_ANNOTATION", ANNOTATION_ID=f"a{self._last_id}"
        )
        element.attrib.update(zip((_BEGIN, _END), slots, strict=False))
        if parent and not tier.is_timed:
            element.set("ANNOTATION_REF", parent.element.get("ANNOTATION_ID"))
        child(element, "ANNOTATION_VALUE", value)
        return Annotation(element, tier, value, parent, parent.begin if parent else 0, parent.end if parent else 0)

    def clear_below(self, annotation: Annotation, timed_too: bool = True) -> None:
        for tier in annotation.tier.children:
            if timed_too or not tier.is_timed:
                for below in tier.by_parent.pop(annotation, []):
                    self._remove(below)

    def _remove(self, annotation: Annotation) -> None:
        self.clear_below(annotation)
        self._changed.add(annotation.tier)
        annotation.tier.element.remove(annotation.element.getparent())

    def parent_on(self, tier: EafTier, annotation: Annotation) -> Annotation:
        """The annotation that one of this tier must hang from. Any that are missing in between are added, empty."""
        assert tier.parent
        below = tier.parent.under(annotation)
        return (below or self.set_children(tier.parent, self.parent_on(tier.parent, annotation), [""]))[0]

    def set_line(self, tier: EafTier, annotation: Annotation, value: str) -> None:
        """Give an annotation one value on a tier."""
        if below := tier.under(annotation):
            if value != tier.line(annotation):
                for place, existing in enumerate(below):
                    existing.set("" if place else value)
        elif value:
            self.set_children(tier, self.parent_on(tier, annotation), [value])

    def set_children(self, tier: EafTier, parent: Annotation, items: Sequence[Annotation | str]) -> list[Annotation]:
        """Make these the annotations under a parent: old ones that stay, and the values of new ones."""
        old = tier.by_parent.get(parent, [])
        new = [self.add(tier, item, parent) if isinstance(item, str) else item for item in items]
        if new == old:
            return new
        if old and new and new[0] not in old:
            old[0].element.getparent().addprevious(new[0].element.getparent())
        for before, annotation in pairwise(new):
            before.element.getparent().addnext(annotation.element.getparent())
        if tier.is_timed:
            self._share_time(tier, parent, old, new)
        elif new:
            new[0].element.attrib.pop("PREVIOUS_ANNOTATION", None)
            for before, annotation in pairwise(new):
                annotation.element.set("PREVIOUS_ANNOTATION", before.element.get("ANNOTATION_ID"))
        for annotation in set(old) - set(new):
            self._remove(annotation)
        tier.by_parent[parent] = new
        return new

    def _share_time(self, tier: EafTier, parent: Annotation, old: list[Annotation], new: list[Annotation]) -> None:
        """An annotation that stays shares its time with the new ones after it, and takes that of the dropped ones."""
        kept = [annotation for annotation in new if annotation in old]
        starts = [0, *(new.index(annotation) for annotation in kept[1:]), len(new)]
        old_starts = [0, *(old.index(annotation) for annotation in kept[1:]), len(old)]
        for (first, last), (old_first, old_last) in zip(pairwise(starts), pairwise(old_starts), strict=True):
            group = new[first:last]
            span = old[old_first:old_last] or [parent]
            if group == span or not group:
                continue
            edges = [span[0].element.get(_BEGIN), span[-1].element.get(_END)]
            begin = span[0].begin
            step = (span[-1].end - begin) / len(group)
            if not old and tier.constraint != TIME_SUBDIVISION:  # only a subdivision shares its parent's slots
                edges = [self.add_slot(begin, edges[0]), self.add_slot(span[-1].end, edges[1])]
            for place in range(1, len(group)):
                time = None if tier.constraint == TIME_SUBDIVISION else begin + place * step
                edges.insert(-1, self.add_slot(time, edges[-2]))
            for annotation, slots in zip(group, pairwise(edges), strict=True):
                _move(annotation, _BEGIN, slots[0])
                _move(annotation, _END, slots[1])

    def to_bytes(self) -> bytes:
        header = self.root.find("HEADER")
        if header is not None and self._changed:
            last = header.find("PROPERTY[@NAME='lastUsedAnnotationId']")
            last = child(header, "PROPERTY", NAME="lastUsedAnnotationId") if last is None else last
            last.text = str(self._last_id)
            etree.indent(self.root, _INDENT)
        return xmlfiles.to_bytes(self.root, self._source.data)


def _move(annotation: Annotation, side: str, slot: str) -> None:
    """Change one end of an annotation, and of its parts that end there too."""
    was = annotation.element.get(side)
    annotation.element.set(side, slot)
    for tier in annotation.tier.children:
        for below in tier.by_parent.get(annotation, ()):
            if tier.is_timed and below.element.get(side) == was:
                _move(below, side, slot)


def _chained(siblings: list[Annotation]) -> list[Annotation]:
    """In the order that each one's PREVIOUS_ANNOTATION gives; in the file's, if those make no single chain."""
    following = {annotation.element.get("PREVIOUS_ANNOTATION"): annotation for annotation in siblings}
    chain = []
    name = None
    while name in following:
        chain.append(following.pop(name))
        name = chain[-1].element.get("ANNOTATION_ID")
    return chain if len(chain) == len(siblings) else siblings

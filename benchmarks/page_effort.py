"""The keys and the clicks that a corrected word costs in the real page, with a treebank's labels as the corrections."""

import re
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from playwright.sync_api import Locator, Page

from annotate.project import Workspace
from benchmarks.browser import open_app, open_tab, wait_for_grid
from benchmarks.common import Result, Run, show, start
from morphdemo.core.sentences import Row
from morphdemo.core.tags import parse_feats

_LANGUAGE = "gl"
_RELATIVE = "pt"
_SENTENCES = 20
_FEATURE_LETTERS = 4  # that are typed of a name, to remove its feature
_SHOWN = """word => ({
    lemma: word.querySelector(".tier-lemma bdi")?.textContent,
    titles: [...word.querySelectorAll(".tier-pos .value, .tier-features .value")].map(value => value.title),
})"""
_CALL = "async ([module, name, values]) => (await import(`/morphdemo/static/${module}.js`))[name](...values)"
_DRAWN_TAG = """async tag =>
    (await import("/morphdemo/static/annotate/words.js")).drawValues({tag}).textContent.trim()"""


@dataclass(frozen=True)
class Label:
    lemma: str
    upos: str
    features: dict[str, str]

    def differences(self, wanted: "Label") -> dict[str, str]:
        """The value that each feature must get; empty for one that must go."""
        names = sorted(self.features.keys() | wanted.features.keys())
        return {
            name: wanted.features.get(name, "")
            for name in names
            if self.features.get(name) != wanted.features.get(name)
        }


@dataclass
class Annotator:
    """Makes the page show a sentence's gold labels, and counts what that takes."""

    page: Page
    counts: Counter[str] = field(default_factory=Counter)

    def type(self, text: str) -> None:
        self.page.keyboard.type(text)
        self.counts["keys"] += len(text)

    def click(self, target: Locator) -> None:
        target.click()
        self.counts["clicks"] += 1

    def word(self, place: int) -> Locator:
        return self.page.locator("#grid .word").nth(place)

    def shown(self, place: int) -> Label:
        card = self.word(place).evaluate(_SHOWN)
        pos, *features = card["titles"]
        pairs = (re.findall(r"\((\S+)=(\S+)\)", title)[0] for title in features)
        return Label(card["lemma"], pos.partition(" ")[0], dict(pairs))

    def words_for(self, function: str, *values: str) -> str:
        return str(self.page.evaluate(_CALL, ["glossary", function, values]))

    def reading_of(self, gold: Row) -> int | None:
        """Which of the other readings has the gold tag."""
        tag = self.page.evaluate(_DRAWN_TAG, [gold.upos, gold.feats])
        offered = self.page.locator("#grid .readings .values > span").all_text_contents()
        return next((number for number, text in enumerate(offered) if text.strip() == tag), None)

    def correct(self, place: int, gold: Row, wanted: Label) -> None:
        raise NotImplementedError

    def accept_sentence(self) -> None:
        raise NotImplementedError

    def review(self, words: list[Row]) -> None:
        wait_for_grid(self.page)
        for place, gold in enumerate(words):
            wanted = Label(gold.lemma, gold.upos, parse_feats(gold.feats))
            self.counts["words"] += 1
            if self.shown(place) != wanted:
                self.counts["corrected"] += 1
                self.correct(place, gold, wanted)
                assert self.shown(place) == wanted, (self.shown(place), wanted)
        self.accept_sentence()


class Typist(Annotator):
    """Reaches a word with the arrow key alone, never with `d`, and retypes a wrong lemma whole."""

    def abbreviation(self, feature: str, value: str) -> str:
        if not value:
            return f"-{feature[:_FEATURE_LETTERS].lower()}"
        short = self.words_for("shortName", feature, value)
        return short if short.isalnum() else f"{feature}={value}"

    def correct(self, place: int, gold: Row, wanted: Label) -> None:
        while "current" not in (self.word(place).get_attribute("class") or ""):
            self.page.keyboard.press("ArrowRight")
            self.counts["keys"] += 1
        if (reading := self.reading_of(gold)) is not None:
            self.type(str(reading + 1))
        if self.shown(place).upos != wanted.upos:
            self.type(f"p{self.words_for('shortName', 'POS', wanted.upos)}\n")
        if changes := self.shown(place).differences(wanted):
            items = (self.abbreviation(feature, value) for feature, value in changes.items())
            self.type(f"f{' '.join(items)}\n")
        shown = self.shown(place)
        if shown.upos != wanted.upos or shown.differences(wanted):  # an abbreviation had two meanings
            pos = [f"POS={wanted.upos}", "-"] if shown.upos != wanted.upos else []
            changes = wanted.features if pos else shown.differences(wanted)
            self.type(f"f{' '.join([*pos, *map('='.join, changes.items())])}\n")
        if shown.lemma != wanted.lemma:
            self.type(f"l{wanted.lemma}\n")

    def accept_sentence(self) -> None:
        self.type("a")


class Clicker(Annotator):
    """Types only lemmas, and values that are on no list."""

    def control(self, key: str) -> Locator:
        return self.page.locator(f'#grid [data-key="{key}"]')

    def from_menu(self, key: str, item: str, *own_names: str) -> bool:
        """False if the item is on no list, so that it had to be named."""
        self.click(self.control(key))
        listed = self.page.get_by_role("menuitem", name=item, exact=True)
        if listed.count():
            self.click(listed.first)
            return True
        self.click(self.page.get_by_role("menuitem", name="Your own…"))
        for name, box in zip(own_names, self.page.locator("dialog input").all(), strict=True):
            self.click(box)
            self.type(name)
        self.click(self.page.get_by_role("button", name="Add", exact=True))
        return False

    def pick(self, feature: str, value: str) -> None:
        name = self.words_for("featureName", feature)
        if not self.control(f"more {feature}").count() and not self.from_menu("add", name, feature, value):
            return
        if self.control(f"{feature}={value}").count():
            self.click(self.control(f"{feature}={value}"))
        else:
            self.from_menu(f"more {feature}", self.words_for("valueName", feature, value), value)

    def correct(self, place: int, gold: Row, wanted: Label) -> None:
        self.click(self.word(place))
        if (reading := self.reading_of(gold)) is not None:
            self.click(self.page.locator("#grid .readings button").nth(reading))
        if self.shown(place).upos != wanted.upos:
            self.pick("POS", wanted.upos)
        shown = self.shown(place)
        for feature, value in shown.differences(wanted).items():
            self.pick(feature, value or shown.features[feature])  # a click on the present value removes it
        if shown.lemma != wanted.lemma:
            self.click(self.control("Lemma"))
            self.type(f"{wanted.lemma}\n")

    def accept_sentence(self) -> None:
        self.click(self.control("Accept sentence"))


def measure(run: Run, kind: type[Annotator]) -> Result:
    with tempfile.TemporaryDirectory() as name:
        sentences = run.sources.sentences(_LANGUAGE, run.split)[:_SENTENCES]
        Workspace(Path(name)).create(_LANGUAGE, relative=_RELATIVE, sentences=sentences, keep_labels=False)
        with open_app(Path(name)) as app:
            open_tab(app.page, "Annotate")
            annotator = kind(app.page)
            for _ in sentences:
                wait_for_grid(app.page)
                number = int(app.page.get_by_label("Sentence number").input_value())
                annotator.review(sentences[number - 1].words)
    return dict(annotator.counts)


def main() -> None:
    run = start(__doc__, "page-effort", ("keyboard", "mouse"))
    rows = []
    for part, kind in (("keyboard", Typist), ("mouse", Clicker)):
        if part in run.parts:
            counts = Counter(run.once(part, partial(measure, run, kind)))
            each = [f"{counts[name] / counts['corrected']:.1f}" for name in ("keys", "clicks")]
            rows.append([part, counts["words"], counts["corrected"], *each])
    heading = ["by", "words", "corrected", "keys a correction", "clicks a correction"]
    show(f"Reviewing {_SENTENCES} sentences of {_LANGUAGE}, from {_RELATIVE}", heading, rows)


if __name__ == "__main__":
    main()

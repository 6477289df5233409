"""Rules that split a written token into words: `del` into `de el`, `dárselo` into `dar se lo`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from morphdemo.core.spelling import fold, without_marks
from morphdemo.tokenizing.perceptron import Option, hashed

HOST = "\t"  # stands for what is left of the token; no word holds a tab
_STRESS = "\u0301"


class Rule(NamedTuple):
    prefix: str
    suffix: str
    words: tuple[str, ...]
    unstress: bool = False  # clitics add a written accent that the bare host lacks

    @property
    def whole(self) -> bool:
        return not any(HOST in word for word in self.words)

    def host(self, token: str) -> str:
        return token[len(self.prefix) : len(token) - len(self.suffix)]

    def apply(self, token: str) -> list[str]:
        host = without_marks(self.host(token), _STRESS) if self.unstress else self.host(token)
        words = [word.replace(HOST, host) for word in self.words]
        if token.isupper() and len(token) > 1:
            return [word.upper() for word in words]
        return [words[0][0].upper() + words[0][1:] if token[0].isupper() else words[0], *words[1:]]


def _affix_rule(token: str, words: Sequence[str]) -> Rule | None:
    at = max(range(len(words)), key=lambda i: len(words[i]))
    for cut in range(3):
        stem = words[at][: len(words[at]) - cut]
        for spelling in (token, without_marks(token, _STRESS)):
            if len(stem) >= 3 and len(spelling) == len(token) and (start := spelling.find(stem)) >= 0:
                pattern = (*words[:at], HOST + words[at][len(stem) :], *words[at + 1 :])
                rule = Rule(token[:start], token[start + len(stem) :], pattern, spelling != token)
                return rule if rule.prefix or rule.suffix else None
    return None


def find_rules(splits: Iterable[tuple[str, Sequence[str]]]) -> list[Rule]:
    counts = Counter((fold(token), tuple(map(fold, words))) for token, words in splits)
    affixes = {split: _affix_rule(*split) for split in counts}
    types = Counter(affixes.values())
    rules: dict[Rule, None] = {}
    for (token, words), rule in affixes.items():
        # A pattern that one frequent token alone shows is a contraction, not a clitic.
        general = rule and (types[rule] > 1 or counts[token, words] < 3 and len(rule.host(token)) > 3)
        rules[rule if rule and general else Rule(token, "", words)] = None
    return list(rules)


class Splitter:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self.rules = list(dict.fromkeys(rules))
        self._whole, self._by_suffix, self._by_prefix = (defaultdict[str, list[Rule]](list) for _ in range(3))
        for rule in self.rules:
            index = self._whole if rule.whole else self._by_suffix if rule.suffix else self._by_prefix
            index[rule.suffix or rule.prefix].append(rule)
        self._reach = range(1, max(map(len, [*self._by_suffix, *self._by_prefix]), default=0) + 1)

    def matching(self, token: str) -> list[Rule]:
        """The rules that fit a folded token."""
        partial = [
            rule
            for n in self._reach
            for rule in (*self._by_suffix.get(token[-n:], ()), *self._by_prefix.get(token[:n], ()))
            if len(host := rule.host(token)) >= 2
            and token.startswith(rule.prefix)
            and (not rule.unstress or without_marks(host, _STRESS) != host)
        ]
        return self._whole.get(token, []) + partial


def option(rule: Rule, token: str, before: str, after: str) -> Option:
    key = fold(token)
    name = " ".join(rule.words)
    if rule.whole:
        context = (f"<{before}", f">{after}", f"<{before[-2:]}~", f">{after[-2:]}~", f"^{token[0].isupper()}", "")
        return Option(2.0, hashed(f"{key}={name}{feature}" for feature in context))
    host = rule.host(key)
    kind = f"{bool(rule.prefix)}{'-' in rule.suffix}{rule.unstress}"
    shared = [
        *(f"~{host[-n:]}" for n in (1, 2, 3, 4)),
        f"{host[:2]}~",
        f"={host}",
        f"<{before}",
        f"#{min(len(host), 5)}",
    ]
    shared.append(f"^{token[0].isupper() and bool(before)}")
    particular = ("", f"={key}", f"~{host[-1:]}", f"~{host[-2:]}", f"{host[:1]}~", f"{host[:2]}~")
    stacked = rule.unstress and len(rule.words) > 2
    return Option(
        8.0 if stacked else -1.0, hashed([*(kind + f for f in shared), *(rule.suffix + name + f for f in particular)])
    )

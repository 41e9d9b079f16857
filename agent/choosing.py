"""Reads "the blue one", "the second" or "both mugs" as a choice among things that were offered."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import OSA

ORDINALS = {
    word: place
    for place, pair in enumerate(
        ["first 1st", "second 2nd", "third 3rd", "fourth 4th", "fifth 5th", "sixth 6th"]
    )
    for word in pair.split()
} | {"last": -1}
_SPELT = "one two three four five six seven eight nine ten eleven twelve"
COUNTS = {word: n for n, word in enumerate(_SPELT.split(), 1)} | {"a couple": 2, "a dozen": 12}
COUNTS |= {"fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "a hundred": 100}
NUMBER = rf"(?:[1-9]\d{{0,3}}|{'|'.join(COUNTS)})"
# "one" counts in "one mug" and "one of them", but not in "the blue one".
_COUNT = re.compile(
    rf"(?<![\w#.,$€£-])(?<!size )(?<!since )(?<!in )(?<!by )({NUMBER})(?:\s*[x×])?\s+"
    r"(?!(?:from|in|for|to|and|that|please|is|was|too|instead|back|i|size (?:up|down|\w+er)|[gt]b"
    r"|inch|days?|weeks?|months?|mm|cm|ml)\b)(?=([a-z]+))|(?<!\w)[x×] ?([1-9]\d{0,3})\b",
    re.I,
)
ALL = re.compile(r"\b(both|(?<!at )all|the rest)\b", re.I)
SIZES = {"small": "s", "medium": "m", "large": "l"}
FILLER = re.compile(
    r"a|an|the|my|i|me|it|its|is|was|be|one|ones|that|this|those|these|them|of|in|on|for|to|from|"
    r"with|and|or|just|only|please|pls|thanks|thank|you|ok|okay|yes|oh|um|want|like|would|meant?|"
    r"take|have|go|order|number|no|item|option|size|colou?r|instead"
)


def tokens(text: str) -> list[str]:
    text = re.sub(r"\b(?:extra|x)[ -]?(?:(l)arge|(s)mall)", r"x\1\2", text.casefold())
    words = re.findall(r"\d+\.\d+|\w+", re.sub(r"['’]\w*", "", text))
    return [SIZES.get(word, word) for word in words if not FILLER.fullmatch(word)]


def _same(word: str, other: str) -> bool:
    if word == other or other in (f"{word}s", f"{word}es") or word in (f"{other}s", f"{other}es"):
        return True
    if not (word.isalpha() and other.isalpha()) or min(len(word), len(other)) < 5:
        return False
    # "phone" for "smartphone", and one slip of the finger.
    return other.endswith(word) or OSA.distance(word, other, score_cutoff=1) <= 1


def _hits(words: list[str], label: str) -> int:
    own = set(tokens(label)) if words else ()
    return sum(any(_same(word, other) for other in own) for word in set(words))


def highest(scores: Sequence[int]) -> list[int]:
    """The places of the highest score."""
    most = max(scores, default=0)
    return [index for index, score in enumerate(scores) if score == most]


def best(text: str, labels: Sequence[str]) -> list[int]:
    """The labels that share the most words with the text: none, one, or a tie."""
    words = tokens(text)[:60]
    hits = [_hits(words, label) for label in labels]
    return highest(hits) if any(hits) else []


def chosen(text: str, labels: Sequence[str]) -> int | None:
    """The one label that the text points at, if it says nothing else."""
    words, found = tokens(text), best(text, labels)
    if len(found) == 1 and _hits(words, labels[found[0]]) == len(set(words)):
        return found[0]
    if len(words) != 1:
        return None
    # Among counts or sizes, a number is one of them and not a place in the list.
    numbered = any(re.match(r"\d{1,2}\b", label) for label in labels)
    by_digit = re.fullmatch(r"[1-9]\d?", words[0]) and not numbered
    place = int(words[0]) - 1 if by_digit else ORDINALS.get(words[0])
    return place % len(labels) if place is not None and labels and place < len(labels) else None


def number(text: str) -> int | None:
    """The first number in the text."""
    found = re.search(rf"\b{NUMBER}\b", text.casefold())
    return (COUNTS.get(found[0]) or int(found[0])) if found else None


def count(text: str, name: str = "") -> tuple[int | None, str]:
    """How many units the text asks for, if it says, and the rest of it. A number that is part of
    the name, as in "65 W charger" or "the 32 jeans", is no count."""
    for found in _COUNT.finditer(text):
        before, figure = text[: found.start()], found[1] or found[3]
        named = f" {figure} {found[2]} ".casefold() in f" {' '.join(tokens(name))} "
        if re.search(r"\b(the|an?|my) $", before, re.I):
            named |= figure in tokens(name)
        blue_one = figure == "one" and re.search(r"\b(the|an?|this|that) (\w+ )?$", before)
        if not named and not blue_one:
            return number(figure), f"{before} {text[found.end() :]}"
    return None, text


def kind_of(name: str) -> str:
    """An item's name without its options, and without figures, which mean too many things."""
    return re.sub(r" \(.*|\b\d+\b", "", name)

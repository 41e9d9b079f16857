"""Reads a message as an answer to an offer, from closed lists of words. Nothing here guesses."""

import re
import tomllib
import unicodedata
from collections.abc import Collection, Iterator
from enum import Enum, auto
from functools import cache
from importlib.resources import files
from itertools import groupby

_TOKEN = re.compile(r":[\w+-]+:|[:;]-?[()d](?!\w)|<3|\w+(?:[-/]\w*\d\w*)*|[^\w ]")
_UNSEEN = re.compile("['’#\ufe0f\U0001f3fb-\U0001f3ff]|:skin-tone-\\d:")
_PAUSES = ".,!;:-–—\n"
_ASIDES = {"pause", "sign", "polite", "ok"}
_AGREEING = {*_ASIDES, "yes", "filler", "verb", "object", "number"}
_NEAR = 4  # words from a "not" to what it denies


class Stance(Enum):
    YES = auto()
    UNSURE = auto()  # an "ok", or a yes with a question mark
    NO = auto()  # and nothing more
    CORRECTION = auto()  # a no or a second thought, with more to read
    OTHER = auto()


class Lexicon:
    def __init__(self, source: str) -> None:
        lists = tomllib.loads(source)
        self._verbs = {deed: _phrases(words) for deed, words in lists.pop("verbs").items()}
        self._dismisses = _phrases(lists.pop("dismisses"))
        self._kinds = {(sign,): "sign" for sign in lists.pop("signs").split()}
        self._kinds |= {(sign,): "withdraws" for sign in lists.pop("refusing_signs").split()}
        self._kinds |= {(mark,): "pause" for mark in _PAUSES}
        self._kinds |= {phrase: kind for kind, words in lists.items() for phrase in _phrases(words)}
        self._longest = max(map(len, self._kinds))
        verbs = {phrase for phrases in self._verbs.values() for phrase in phrases}
        self._words = {word for phrase in (*self._kinds, *verbs) for word in phrase}
        long = [word for word in sorted(self._words) if word.isalpha() and len(word) > 2]
        self._meant = {slip: word for word in long for slip in _slips(word)}
        self._unstretched: dict[str, str] = {_squeezed(word): word for word in sorted(self._words)}

    def stance(
        self, text: str, deeds: Collection[str] = (), order: str = "", terms: str = ""
    ) -> Stance:
        """`deeds` name the offer's verbs, and `terms` are the words in which it was shown."""
        own = {verb: "verb" for deed in deeds for verb in self._verbs.get(deed, ())}
        read = list(self._tagged(text, own | {tuple(_tokens(order)): "number"}))
        kinds = {kind for kind, _ in read}
        # "Is it confirmed" is a question, with or without its mark.
        first = next((kind for kind, _ in read if kind not in _ASIDES), "")
        plain = first in ("yes", "verb") and ("verb" in kinds or "object" not in kinds)
        if plain and "yes" in kinds and kinds <= _AGREEING:
            return Stance.YES
        said = tuple(word for kind, word in read if kind not in ("pause", "polite"))
        if said in self._dismisses and "verb" not in kinds:
            return Stance.NO
        if self._objects(read, {t for t in _tokens(terms) if t[2:] or t.isdigit()}):
            return Stance.CORRECTION if kinds & {"word", "asks"} else Stance.NO
        agreeable = kinds & {"yes", "ok"} or kinds - {"pause"} == {"sign"}
        return Stance.UNSURE if agreeable and kinds <= {*_AGREEING, "mark"} else Stance.OTHER

    def declines(self, text: str) -> bool:
        """A plain no. A mere "wait" ends an offer, but not a half-finished request."""
        outright = self.holds("no", text) or self.holds("withdraws", text)
        return outright and self.stance(text) is Stance.NO

    def holds(self, kind: str, text: str) -> bool:
        """Whether the text has a phrase from this list."""
        return any(found == kind for found, _ in self._tagged(text, {}))

    def _objects(self, read: list[tuple[str, str]], terms: set[str]) -> bool:
        kinds = [kind for kind, _ in read]
        starred = [word for _, word in read].count("*") == 1  # "*80205"
        if "withdraws" in kinds or (starred and "*" in (read[0][1], read[-1][1])):
            return True
        aside = {"asks", "more"} & set(kinds) or (("mark", "?") in read and "verb" not in kinds)
        opening = True
        for at, kind in enumerate(kinds):
            if opening and (kind == "no" or (kind == "doubts" and not aside)):
                return True
            denied = read[at + 1 : at + 1 + _NEAR] if kind == "no" else []
            if any(
                k in ("verb", "number") or (k == "word" and word in terms) for k, word in denied
            ):
                return True
            opening = kind == "pause" or (opening and kind not in ("word", "asks"))
        return False

    def _tagged(self, text: str, own: dict[tuple[str, ...], str]) -> Iterator[tuple[str, str]]:
        """Each phrase with its kind. What is in no list is a `word` or a `mark`."""
        words, at = [self._spelt(word) for word in _tokens(text)], 0
        kinds = self._kinds | own
        while at < len(words):
            runs = (tuple(words[at : at + n]) for n in range(self._longest, 0, -1))
            phrase = next((run for run in runs if run in kinds), (words[at],))
            yield kinds.get(phrase, "word" if phrase[0][0].isalnum() else "mark"), " ".join(phrase)
            at += len(phrase)

    def _spelt(self, word: str) -> str:
        if word in self._words or not word.isalpha():
            return word
        short = self._unstretched.get(_squeezed(word), word)  # "yesss"
        return short if len(short) < len(word) else self._meant.get(word, word)


@cache
def lexicon(language: str = "en") -> Lexicon:
    path = files(__package__).joinpath("assent_words").joinpath(f"{language}.toml")
    return Lexicon(path.read_text("utf-8"))


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(_UNSEEN.sub("", unicodedata.normalize("NFKC", text).casefold()))


def _phrases(listed: str) -> set[tuple[str, ...]]:
    return {tuple(phrase.split()) for phrase in listed.split(",")}


def _squeezed(word: str) -> str:
    return "".join(letter for letter, _ in groupby(word))


def _slips(word: str) -> Iterator[str]:
    """Two letters swapped, or one lost inside a long word. Never a wrong letter, which makes
    "yet" of "yes" and "conform" of "confirm"."""
    for at in range(1, len(word) - 1):
        yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]
        if len(word) > 4 and at > 1:
            yield word[:at] + word[at + 1 :]

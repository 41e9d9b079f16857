"""Cuts a long text into its sentences, the passage around one of them, or parts to read in turn."""

import re
from itertools import takewhile

WHOLE = 2000  # characters: a text up to this long is shown as it is
PASSAGE, LEAD_IN = 900, 250  # the most that is shown, and of that before the sentence that answers
PART = 3000

# Up to its full stop, or else its line's end. One that runs on is cut at a space, or anywhere.
_SENTENCE = re.compile(r"\S(?:.{14,398}?(?:[.!?](?=\s)|[。！？])|.{0,399}(?<=\S)(?=\s|$)|.{399})")
_FULL_STOPS = (".", "!", "。", "！")


def is_long(text: str) -> bool:
    return len(text) > WHOLE


def sentences(text: str) -> list[re.Match[str]]:
    return list(_SENTENCE.finditer(text))


def around(text: str, at: int) -> str:
    """The sentence at this offset, with what leads up to it in its paragraph and what follows."""
    if not is_long(text) or not (every := sentences(text)):
        return text.strip()
    index = next((n for n, each in enumerate(every) if each.end() > at), 0)
    start, end = every[index].span()
    earliest = start - LEAD_IN
    for before in takewhile(lambda each: each.start() >= earliest, reversed(every[:index])):
        # A line with no full stop is a heading or a question, and belongs to what is under it.
        if "\n" in text[before.end() : start] and before[0].endswith(_FULL_STOPS):
            break
        start = before.start()
    for after in takewhile(lambda each: each.end() - start <= PASSAGE, every[index + 1 :]):
        end = after.end()
    return f"{'… ' * (start > every[0].start())}{text[start:end]}{' …' * (end < every[-1].end())}"


def parts(text: str) -> list[str]:
    spans: list[tuple[int, int]] = []
    for each in sentences(text):
        fits = spans and each.end() - spans[-1][0] <= PART
        spans.append((spans.pop()[0] if fits else each.start(), each.end()))
    return [text[start:end] for start, end in spans]

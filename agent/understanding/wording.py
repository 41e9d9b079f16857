"""Puts typed English into one form, so that rules and examples need only one spelling."""

import re
from functools import lru_cache
from importlib.resources import files

from rapidfuzz import process
from rapidfuzz.distance import OSA

from agent.understanding.numbers import find_orders

EXAMPLES = files(__package__).joinpath("examples.txt").read_text("utf-8")
WORD = re.compile(r"#|[^\W_]+(?:'[a-z]+)?")
SHORT_FORMS = {
    short: full
    for full, shorts in {
        "please": "pls plz plzz plzzz plse pl kindly",
        "you": "u ya",
        "your": "ur",
        "are": "r",
        "want to": "wanna",
        "i am": "im",
        "i have": "ive",
        "cannot": "can't cant",
        "will not": "won't wont",
        "do not": "dont",
        "did not": "didnt",
        "does not": "doesnt",
        "have not": "havent",
        "has not": "hasnt",
        "is not": "isnt",
        "what is": "whats wats",
        "where is": "wheres",
        "thanks": "thx thanx thnx ty tnx",
        "cancelled": "canceled",
        "order": "oder ordr",
        "ok": "okk okie oky kk",
        "never mind": "nevermind nvm",
        "because": "cuz coz bc",
        "where": "wher whre wheer",
        "address": "adres addr",
    }.items()
    for short in shorts.split()
}
ENDINGS = {"'m": " am", "'d": " would", "'ve": " have", "'ll": " will", "'re": " are", "'s": " is"}
KEY_WORDS = WORD.findall(
    """cancel cancelled cancellation return returned refund refunded exchange order orders ordered
    address status track tracking package parcel shipping shipped shipment delivery delivered
    received arrived remove change human person representative manager subscription membership
    please policy"""
)
# Real words that are one slip away from a key word.
LOOK_ALIKES = WORD.findall(
    """cancer chancel border older orderly statue states trick truck crack trace tracks tract
    trucking cracking racking stacking shopping shopped chipped chipping slipped slipping skipped
    skipping whipped whipping sipping remote charge chance changed manage manger managed police
    lease pleased deceived receiver humane persona arrives removed remover returns refunds
    exchanges cancels"""
)
VOCABULARY = frozenset(re.findall("[a-z]+", EXAMPLES.lower()) + LOOK_ALIKES + KEY_WORDS)
FOREIGN = frozenset(
    WORD.findall(
        """ich und nicht mein meine bitte ist wo wie das bestellung stornieren danke hallo je une
        vous pas pour merci bonjour commande annuler annulez retour una por para que donde quiero
        hola gracias pedido orden cancelar cancela cancele quanto meu minha mio sono ordine annulla
        grazie ciao mijn het een ik waar hej jag jeg czy gdzie jest saya berapa mera meri mujhe kya
        kab kaise nahi karna hoga chahiye"""
    )
)


def examples(source: str) -> list[tuple[str, str]]:
    """Each example with the heading that it stands under."""
    _, *sections = re.split(r"^\[(\w+)\]$", source, flags=re.M)
    return [
        (line, label)
        for label, lines in zip(sections[::2], sections[1::2], strict=True)
        for line in lines.strip().splitlines()
    ]


def tidy(text: str) -> str:
    """Lower-case words, written out and respelt, with # for each order number."""
    for order in reversed(find_orders(text)):
        text = f"{text[: order.start()]} \0 {text[order.end() :]}"
    text = text.lower().replace("#", " ").replace("\0", "#")
    text = re.sub(r"[’`]|(?<=n);(?=t)", "'", text).replace("&", " and ")
    text = re.sub(r"noise[ -]cancel\w*", "quiet", text)  # headphones, not a cancellation
    return " ".join(map(_respell, WORD.findall(text))).replace("can not", "cannot")


def is_foreign(tidied: str) -> bool:
    """In another language, rather than English with a foreign name in it."""
    words = tidied.split()
    strange = sum(word in FOREIGN or not word.isascii() for word in words)
    return strange >= max(1, sum(word in VOCABULARY for word in words))


def is_english(tidied: str) -> bool:
    """Mostly words that the examples use. A lone word is taken for a product's name."""
    words = [word for word in tidied.split() if word.isalpha()]
    known = sum(word in VOCABULARY for word in words)
    return FOREIGN.isdisjoint(words) and (2 * known >= len(words) or len(words) == 1)


@lru_cache(maxsize=4096)
def _respell(word: str) -> str:
    if word in SHORT_FORMS:
        return SHORT_FORMS[word]
    if word.endswith("n't"):
        return f"{word[:-3]} not"
    if "'" in word:
        stem, mark, ending = word.partition("'")
        return _respell(stem) + ENDINGS.get(mark + ending, "")
    if len(word) < 5 or word in VOCABULARY or word in FOREIGN:
        return word
    slips = 1 if len(word) < 10 else 2
    nearest = process.extractOne(word, KEY_WORDS, scorer=OSA.distance, score_cutoff=slips)
    return nearest[0] if nearest else word

"""Softmax regression on a message's words, cues and sentence vector, fitted to examples."""

import hashlib
import logging
import os
import tempfile
import zlib
from itertools import pairwise
from pathlib import Path

import numpy as np

from agent.understanding.cues import SIGNS
from agent.understanding.wording import EXAMPLES, examples, tidy
from db.search.encoder import Encoder, Vectors

log = logging.getLogger(__name__)

WORD_SLOTS = 8192
WORD_WEIGHT, SIGN_WEIGHT = 0.6, 0.4
PENALTY = 0.02
STEPS = 300


class Classifier:
    def __init__(self, encoder: Encoder | None, source: str = EXAMPLES) -> None:
        self._encoder, self._source = encoder, source
        self._labels = sorted({label for _, label in examples(source)})
        path = _cache_folder() / f"weights-{self._digest()}.npy"
        try:
            self._weights: Vectors = np.load(path)
        except (OSError, ValueError, EOFError):
            self._weights = self._fit()
            _keep(self._weights, path)

    def chances(self, words: str, tidied: str) -> dict[str, float]:
        features = _features(tidied)
        if self._encoder:
            features = np.concatenate([features, self._encoder.one(words.lower())])
        return dict(zip(self._labels, _softmax(features @ self._weights).tolist(), strict=True))

    def _digest(self) -> str:
        """Changes with all that the weights depend on. An encoder is known by what it gives."""
        digest = hashlib.sha256(self._source.encode())
        for source in sorted(Path(__file__).parent.glob("*.py")):
            digest.update(source.read_bytes())
        if self._encoder:
            digest.update(self._encoder.one("Where is my order?").tobytes())
        return digest.hexdigest()[:16]

    def _fit(self) -> Vectors:
        texts, labels = zip(*examples(self._source), strict=True)
        rows = np.stack([_features(tidy(text)) for text in texts])
        if self._encoder:
            rows = np.hstack([rows, self._encoder.many(texts)])
        wanted = np.equal.outer(labels, self._labels).astype(np.float32)
        # There are fewer examples than features, so descend on one coefficient for each example.
        likeness = rows @ rows.T
        rate = 2 / likeness.sum(axis=1).max()
        mix = last = np.zeros_like(wanted)
        for step in range(STEPS):
            ahead = mix + step / (step + 3) * (mix - last)
            error = _softmax(likeness @ ahead) - wanted + PENALTY * ahead
            last, mix = mix, ahead - rate * error
        weights: Vectors = rows.T @ mix
        return weights


def _features(tidied: str) -> Vectors:
    words = tidied.split()
    terms = {*words, *map(" ".join, pairwise(words))}
    slots = np.zeros(WORD_SLOTS, np.float32)
    slots[[zlib.crc32(term.encode()) % WORD_SLOTS for term in terms]] = 1
    signs = [SIGN_WEIGHT * bool(sign.search(tidied)) for sign in SIGNS]
    scaled = slots * WORD_WEIGHT / max(len(terms), 1) ** 0.5
    return np.concatenate([scaled, signs, [SIGN_WEIGHT]], dtype=np.float32)


def _softmax(scores: Vectors) -> Vectors:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Vectors = raised / raised.sum(axis=-1, keepdims=True)
    return shares


def _cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "shopclerk"


def _keep(weights: Vectors, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Another process may be starting too: it must never see half a file.
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            np.save(file, weights)
        os.replace(file.name, path)
    except OSError as error:
        log.warning("I cannot write to %s (%s), so each start is slower.", path.parent, error)

"""What search keeps of a claim's text, worked out once and only when a write needs it."""

from concurrent.futures import Future

from factkeep import embedding
from factkeep.embedding import Vector
from factkeep.search import indexing


class Derived:
    def __init__(self, text: str) -> None:
        self._text = text
        self._started: Future[list[Vector]] | None = None
        # Not `cached_property`, which up to Python 3.11 makes all threads take turns.
        self._vectors: list[Vector] | None = None
        self._analysis: indexing.Analysis | None = None

    def prepare(self) -> None:
        """For before the store's lock: nobody may wait behind it for more than a few milliseconds of this work."""
        if embedding.current().is_quick(self._text):
            self._started = embedding.start(self._text)
        else:
            self.vectors()

    def vectors(self) -> list[Vector]:
        if self._vectors is None:
            self.analysis()  # while the embedder is at work
            self._vectors = self._started.result() if self._started else embedding.current().embed(self._text)
        return self._vectors

    def analysis(self) -> indexing.Analysis:
        self._analysis = self._analysis or indexing.analyse(self._text)
        return self._analysis

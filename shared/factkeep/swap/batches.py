"""A swap file as batches of entries, each small enough to embed and commit in one step."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime

from factkeep import embedding, limits
from factkeep.errors import InvalidInputError
from factkeep.files.interface import FileInfo, Files
from factkeep.swap import lines, reading
from factkeep.swap.records import Entry

LINES = 2048  # a whole number of the keyword index's blocks
BYTES = 8 * limits.MIB
BYTES_TO_EMBED = 256 * limits.KIB


@dataclass
class Batch:
    end: lines.Position
    entries: list[Entry] = field(default_factory=list)
    invalid: list[tuple[int, str]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.entries) + len(self.invalid)


def read(files: Files, file: FileInfo, start: lines.Position = lines.START) -> Iterator[Batch]:
    """Raises BadSwapFileError at the first line that must stop the whole file."""
    now = datetime.now(UTC)
    embedder = embedding.active_name()
    batch, to_embed = Batch(start), 0
    for position, value in lines.values(files, file, start):
        if batch and (len(batch) >= LINES or position.offset - start.offset > BYTES or to_embed > BYTES_TO_EMBED):
            yield batch
            start, batch, to_embed = batch.end, Batch(batch.end), 0
        batch.end = position
        try:
            entry = reading.read(value, now)
        except reading.InvalidRecordError as error:
            batch.invalid.append((position.line, str(error)))
        except InvalidInputError as error:
            raise lines.refuse(position.line, error.message, **error.meta) from None
        else:
            batch.entries.append(entry)
            if entry.record and entry.record.embedder != embedder:
                to_embed += len(entry.record.text.encode())
    if batch:
        yield batch

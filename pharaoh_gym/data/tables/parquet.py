"""One Parquet file, written with checksums and read only if they hold.

Parquet's own checksums, which other tools can verify too, cover the pages but not their headers or
the footer. So a checksum of the whole file stands before the footer, where no reader looks.
"""

import contextlib
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pharaoh_gym.data.tables.schema import LABEL_KEY, TABLES_FORMAT, TABLES_VERSION
from pharaoh_gym.errors import FormatError
from pharaoh_gym.files import check_format

_SETTINGS = {"compression": "zstd", "write_statistics": ["game"], "write_page_checksum": True}
_MARKER = b"\xffpharaoh-gym crc32\xff"
"""It precedes the file's checksum. No text in a table can hold it, as it is not UTF-8."""
_CHECKSUM_BYTES = 4


def encode(schema: pa.Schema, pieces: Iterable[pa.Table]) -> bytes:
    """The bytes of a file that holds these rows."""
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(sink, schema, **_SETTINGS) as writer:
        for piece in pieces:
            writer.write_table(piece)
    content = memoryview(sink.getvalue())
    start = -8 - int.from_bytes(content[-8:-4], "little")  # A file ends with its footer's length.
    pages, footer = content[:start], content[start:]
    return b"".join([pages, _MARKER, _checksum(pages, footer), footer])


class TableFile:
    """A file that is whole, and of a version that this release reads."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._reading():
            self._content = path.read_bytes()
            _verify(self._content)
            self.schema: pa.Schema = pq.read_schema(pa.BufferReader(self._content))
            label = json.loads((self.schema.metadata or {}).get(LABEL_KEY, "null"))
            check_format(label, TABLES_FORMAT, TABLES_VERSION)

    def read(self, columns: Sequence[str], games: list[int] | None = None) -> pa.Table:
        """Some columns, of some games or of all."""
        only = None if games is None else pc.field("game").isin(pa.array(games, pa.int64()))
        with self._reading():
            source = pa.BufferReader(self._content)
            return pq.read_table(
                source, columns=columns, filters=only, page_checksum_verification=True
            )

    def pieces(self) -> Iterator[pa.Table]:
        """All the rows, in the pieces in which they were written."""
        with self._reading():
            file = pq.ParquetFile(pa.BufferReader(self._content), page_checksum_verification=True)
            yield from map(file.read_row_group, range(file.num_row_groups))

    @contextlib.contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except FormatError as failure:
            raise FormatError(f"{self._path}: {failure}") from None
        except (ValueError, OSError, pa.ArrowException) as failure:
            raise FormatError(
                f"Cannot read {self._path}: {str(failure).rstrip('.')}. "
                "If it is damaged, delete it, and collect again to replace its games."
            ) from None


def _checksum(pages: memoryview, footer: memoryview) -> bytes:
    return zlib.crc32(footer, zlib.crc32(pages)).to_bytes(_CHECKSUM_BYTES, "little")


def _verify(content: bytes) -> None:
    """A file of version 0.1.0 has no checksum, and nor has one that another tool rewrote."""
    if (start := content.rfind(_MARKER)) >= 0:
        view, stop = memoryview(content), start + len(_MARKER) + _CHECKSUM_BYTES
        if view[stop - _CHECKSUM_BYTES : stop] != _checksum(view[:start], view[stop:]):
            raise ValueError("its checksum does not match")

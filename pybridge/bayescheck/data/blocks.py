"""Parsing a text file's blocks on several threads, with the result of parsing it in one pass."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.csv

from bayescheck.core.errors import InputError

BLOCK_BYTES = 4 * 2**20
_LONGEST_ROW = 4 * 2**20
_THREADS = 4

# A block's records of the right width as text, and the others, numbered within the block.
Parsed = tuple[pa.Table, list[pa.csv.InvalidRow]]


@dataclass(frozen=True)
class BlockParser:
    """Parses a UTF-8 file whose records should have ``width`` cells."""

    path: Path
    delimiter: str
    width: int

    def __iter__(self) -> Iterator[Parsed]:
        unfinished = b""
        for block, parsed in self._ahead():
            if unfinished:
                parsed = self._parse(unfinished + block)
            table, (*others, last) = parsed
            unfinished = last.text.encode().removesuffix(self._end)
            _check_length(unfinished)
            yield table, others
        if unfinished:
            yield self._parse(unfinished)

    @property
    def _end(self) -> bytes:
        """A last line for each block, which tells whether the block was cut inside a quoted cell.

        It is always too wide, so Arrow hands it back: alone, or after the record that it closes.
        """
        return f'\x1e"{self.delimiter * self.width}'.encode()

    def _ahead(self) -> Iterator[tuple[bytes, Parsed]]:
        """Parse each block as if it started a record, as nearly all do."""
        if self.path.stat().st_size < BLOCK_BYTES:
            yield from ((block, self._parse(block)) for block in self._blocks())
            return
        with ThreadPoolExecutor(_THREADS) as pool:
            pending: deque[Future[tuple[bytes, Parsed]]] = deque()
            for block in self._blocks():
                pending.append(pool.submit(lambda data: (data, self._parse(data)), block))
                if len(pending) > _THREADS:
                    yield pending.popleft().result()
            yield from (future.result() for future in pending)

    def _blocks(self) -> Iterator[bytes]:
        rest = b""
        with pa.input_stream(self.path) as stream:
            while data := stream.read(BLOCK_BYTES):
                if cut := data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1:
                    yield b"".join((rest, memoryview(data)[:cut], self._end))
                    rest = b""
                _check_length(rest := rest + data[cut:])
        if rest:
            yield rest + b"\n" + self._end

    def _parse(self, block: bytes) -> Parsed:
        names = [str(position) for position in range(self.width)]
        others = []

        def set_aside(row: pa.csv.InvalidRow) -> str:
            others.append(row)
            return "skip"

        table = pa.csv.read_csv(
            pa.BufferReader(block),
            pa.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
            pa.csv.ParseOptions(
                delimiter=self.delimiter,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pa.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                quoted_strings_can_be_null=False,
            ),
        )
        return table, others


def _check_length(row: bytes) -> None:
    if len(row) > _LONGEST_ROW:
        raise InputError(
            "A row is longer than 4 MB. Look for a quotation mark that is never closed."
        )

"""Open any input as one table: named columns, and parts that deliver rows in blocks."""

import glob
import hashlib
import os
import shutil
import sys
import tempfile
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pandas as pd

from pcareport.errors import PcaReportError, listed, unknown
from pcareport.options import Options
from pcareport.options import path as as_path
from pcareport.read.delimited import open_delimited
from pcareport.read.frames import as_frame, open_frame, open_parquet
from pcareport.read.grid import Grid, Origin, Shape
from pcareport.read.layout import Layout, find_layout
from pcareport.read.vocabulary import folded


@dataclass(frozen=True)
class Part:
    """One file or partition."""

    number: int
    start: int  # lines above the first data row
    blocks: Callable[[], Iterator[pd.DataFrame]]
    decimal: str | None = None  # where it is not that of the first file


@dataclass(frozen=True)
class Table:
    origins: tuple[Origin, ...]
    layout: Layout
    first: Part  # readable in this process
    parts: tuple[Any, ...]  # each a Part, or a Dask task that gives one
    checksums: Future[list[str]] | None = None
    paths: tuple[Path, ...] = ()
    index: pd.Index | None = None  # a DataFrame's own
    on_cluster: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return self.layout.names

    @cached_property
    def _columns(self) -> dict[str, int]:
        loose = {folded(name): column for column, name in enumerate(self.names)}
        return loose | {name: column for column, name in enumerate(self.names)}

    def find(self, name: str) -> int | None:
        return self._columns.get(name, self._columns.get(folded(name)))

    def column(self, name: str) -> int:
        if (column := self.find(name)) is None:
            raise unknown("column", name, self.names)
        return column

    def columns(self, entries: tuple[str, ...]) -> tuple[int, ...]:
        """The columns named by entries that each hold one name or several with commas."""
        names = (
            name.strip()
            for entry in entries
            for name in (
                entry.replace("、", ",").split(",") if self.find(entry) is None else [entry]
            )
        )
        return tuple(dict.fromkeys(self.column(name) for name in names if name))


def input_paths(data: Any) -> list[Path]:
    """The files that `data` names, with patterns expanded; none for a table in memory."""
    entries = data if isinstance(data, list | tuple) else [data]
    if not all(isinstance(entry, str | os.PathLike) for entry in entries):
        return []
    paths = []
    for entry in entries:
        path = as_path(entry)
        matches = [] if path.exists() else sorted(glob.glob(str(path)))  # noqa: PTH207
        paths += [Path(match) for match in matches] or [path]
    return list(dict.fromkeys(paths))


def open_table(data: Any, options: Options) -> Table:
    if type(data).__module__.startswith("dask"):
        from pcareport.read.cluster import open_partitions

        return open_partitions(data, options)
    if paths := input_paths(data):
        return _open_files(paths, options)
    frame = as_frame(data)
    return replace(
        join([open_frame(frame, Origin("DataFrame", "frame"))], options), index=frame.index
    )


def _open_files(paths: list[Path], options: Options) -> Table:
    sources = [_File(path) for path in paths]
    pool = ThreadPoolExecutor(1)  # hashing releases the interpreter lock
    checksums = pool.submit(lambda: [source.checksum() for source in sources])
    pool.shutdown(wait=False)
    table = join([source.grid(options) for source in sources], options)
    return replace(
        table,
        checksums=checksums,
        paths=tuple(source.path for source in sources),
        on_cluster=options.scheduler is not None,
    )


def join(grids: list[Grid], options: Options) -> Table:
    """One table from grids with the same column names, in any order."""
    layouts = [find_layout(grid, options) for grid in grids]
    names = layouts[0].names
    as_typed = {folded(name) for name in (options.id, *options.group) if name}
    parts = []
    for number, (grid, layout) in enumerate(zip(grids, layouts, strict=True)):
        if odd := set(names) ^ set(layout.names):
            raise PcaReportError(
                f"{grids[0].origin.name} and {grid.origin.name} have different columns: "
                f"{listed(sorted(odd))}. Files read together need the same header."
            )
        typed = {c for c, name in enumerate(layout.names) if as_typed and folded(name) in as_typed}
        shape = replace(layout.shape, text_columns=layout.shape.text_columns | typed)
        order = None if layout.names == names else pd.Index(layout.names).get_indexer(names)
        blocks = partial(_reordered, grid.blocks, shape, order)
        own = None if shape.decimal == layouts[0].shape.decimal else shape.decimal
        parts.append(Part(number, shape.start, _Kept(blocks) if len(grids) == 1 else blocks, own))
    return Table(tuple(grid.origin for grid in grids), layouts[0], parts[0], tuple(parts))


def _reordered(
    blocks: Callable[[Shape], Iterator[pd.DataFrame]], shape: Shape, order: Any
) -> Iterator[pd.DataFrame]:
    for block in blocks(shape):
        yield block if order is None else block[order].set_axis(range(len(order)), axis=1)


class _Kept:
    """A table that fits in one block is parsed once, however often it is read."""

    def __init__(self, blocks: Callable[[], Iterator[pd.DataFrame]]) -> None:
        self.blocks = blocks

    def __call__(self) -> Iterator[pd.DataFrame]:
        kept: list[pd.DataFrame] | None = []
        for block in self.blocks():
            kept = [block] if kept is not None and not kept else None
            yield block
        if kept is not None:
            self.blocks = partial(iter, kept)


class _File:
    """An input file. A pipe is first copied to disk, because a table is read more than once."""

    def __init__(self, path: Path) -> None:
        self.name = "stdin" if str(path) == "-" else _readable(path.name)
        if path.is_dir():
            raise PcaReportError(f"{path} is a folder. Name a file in it, or '{path / '*.csv'}'.")
        if str(path) != "-" and not path.exists():
            siblings = [other.name for other in path.parent.glob(f"*{glob.escape(path.suffix)}")]
            hint = str(unknown("file", path.name, siblings)).partition("'. ")[2]
            hint = hint if hint.startswith("Did") else "Check the path."
            raise PcaReportError(f"The file {path} does not exist. {hint}")
        self.path = path.resolve() if str(path) != "-" and path.is_file() else self._spooled(path)
        self.stamp = self._stamp()

    def _spooled(self, path: Path) -> Path:
        with tempfile.NamedTemporaryFile(prefix="pcareport-", delete=False) as copy:
            weakref.finalize(self, Path(copy.name).unlink, missing_ok=True)
            with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as pipe:
                shutil.copyfileobj(pipe, copy)
        return Path(copy.name)

    def _stamp(self) -> tuple[int, int] | None:
        status = self.path.stat() if self.path.exists() else None
        return status and (status.st_size, status.st_mtime_ns)

    def checksum(self) -> str:
        digest = hashlib.sha256()
        with self.path.open("rb") as stream:
            # In larger reads than file_digest's, each of which waits for the interpreter lock.
            while chunk := stream.read(1 << 21):
                digest.update(chunk)
        return digest.hexdigest()

    def grid(self, options: Options) -> Grid:
        try:
            with self.path.open("rb") as stream:
                signature = stream.read(4)
        except OSError as error:
            raise PcaReportError(f"Cannot read {self.name}: {error.strerror}.") from None
        if signature in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
            from pcareport.read.workbook import open_workbook

            return open_workbook(self.path, self.name, options.sheet)
        if signature == b"PAR1":
            grid = open_parquet(self.path, self.name)
        else:
            grid = open_delimited(self.path, self.name, options)
        return replace(grid, blocks=partial(self._unchanged, grid.blocks))

    def _unchanged(
        self, blocks: Callable[[Shape], Iterator[pd.DataFrame]], shape: Shape
    ) -> Iterator[pd.DataFrame]:
        if self._stamp() == self.stamp:
            yield from blocks(shape)
        if self._stamp() != self.stamp:
            raise PcaReportError(
                f"{self.name} changed or vanished while it was in use. Run again once it is "
                "complete; on a cluster, every worker must see the same file."
            )


def _readable(name: str) -> str:
    """A file name as text, even under the C locale."""
    return os.fsencode(name).decode("utf-8", "replace")

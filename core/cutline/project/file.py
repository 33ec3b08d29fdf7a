"""Saving and opening a project."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import pyarrow as pa

from cutline.errors import CutlineError
from cutline.progress import Progress, part
from cutline.project import schema, tables
from cutline.project.contents import Contents, HeldColumns
from cutline.project.places import Places
from cutline.project.schema import FORMAT, VERSION, Manifest, Stamp, StoredData
from cutline.reading import limits, memory
from cutline.reading.files import Files
from cutline.reading.formats import MANIFEST
from cutline.reading.table import refusing_failures
from cutline.saving import replacing
from cutline.setup.setup import Setup
from cutline.setup.view import View

DATA, NEW_DATA = "data.parquet", "new_data.parquet"
ROWS_AT_ONCE = 250_000
UNREADABLE = (
    *(zipfile.BadZipFile, zlib.error, msgspec.MsgspecError, pa.ArrowException),
    *(KeyError, ValueError, TypeError, RuntimeError, OSError, EOFError),
)


class Saved(NamedTuple):
    files: Files
    setup: Setup
    view: View
    new_files: Files | None


def fingerprint(path: Path) -> str | None:
    """Changes with a project's content, and not with its date. None where there is no project to lose."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = [(entry.filename, entry.file_size, entry.CRC) for entry in archive.infolist()]
    except UNREADABLE:
        return None
    return hashlib.sha256(repr(members).encode()).hexdigest()


def names_held(path: Path) -> HeldColumns:
    def names(data: StoredData | None) -> list[str]:
        return [column.name for source in data.sources for column in source.columns] if data else []

    try:
        with zipfile.ZipFile(path) as archive:
            limits.check_size(path.name, archive.getinfo(MANIFEST).file_size, limits.STREAMED_BYTES)
            manifest = schema.decode_any_version(archive.read(MANIFEST), Manifest)
    except UNREADABLE:
        return HeldColumns([], [])
    return HeldColumns(names(manifest.data), names(manifest.new_data))


def write_project(progress: Progress, contents: Contents, path: Path, places: Places) -> None:
    import pyarrow.parquet as pq

    folder, setup, parquets = path.absolute().parent, schema.store(contents.setup, contents.view), {}
    data, parquets[DATA] = tables.pack(contents.data, folder, places)
    manifest = Manifest(FORMAT, VERSION, f"Cutline {version('cutline')}", setup=setup, data=data)
    if contents.new_data:
        manifest.new_data, parquets[NEW_DATA] = tables.pack(contents.new_data, folder, places)
    with replacing(path, contents.sources) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(MANIFEST, schema.encode(manifest), zipfile.ZIP_DEFLATED)
        for done, (name, table) in enumerate(parquets.items()):
            labelled = [field.name for field in table.schema if pa.types.is_dictionary(field.type)]
            with (
                archive.open(name, "w", force_zip64=True) as member,
                pq.ParquetWriter(member, table.schema, compression="zstd", use_dictionary=labelled) as writer,
            ):
                for start in range(0, len(table), ROWS_AT_ONCE):
                    part(progress, done, len(parquets))(start / len(table))
                    writer.write_table(table.slice(start, ROWS_AT_ONCE))


def read_project(progress: Progress, path: Path, places: Places) -> Saved:
    name, folder = path.name, path.absolute().parent
    with refusing_failures(name), path.open("rb") as file:
        with _refusing_damage(name):
            archive = zipfile.ZipFile(file)
        limits.check_size(name, sum(entry.file_size for entry in archive.infolist()), limits.STREAMED_BYTES)
        manifest = _manifest(archive, name)
        with _refusing_damage(name):
            setup, view = schema.restore(manifest.setup)
            used = {*setup.columns.request.names, *setup.slicing_columns}

        def files_of(data: StoredData, member: str) -> Files:
            table = _parquet(progress, archive, member, name)
            with _refusing_damage(name):
                return tables.unpack(data, table, folder, places)

        files = files_of(manifest.data, DATA)
        memory.give_back()
        if used - files.columns.keys():
            raise _damaged(name, "it lacks a column that it uses")
        return Saved(files, setup, view, files_of(manifest.new_data, NEW_DATA) if manifest.new_data else None)


def _damaged(name: str, detail: str) -> CutlineError:
    return CutlineError(f"The project {name} is damaged or cut short ({detail}). Use another copy.")


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    """Any refusal within counts as damage, so those for size and memory are made outside it."""
    try:
        yield
    except MemoryError:  # Arrow's is also one of the unreadable
        raise
    except UNREADABLE as error:
        raise _damaged(name, str(error).strip("'\"").split("\n")[0][:160]) from None


def _manifest(archive: zipfile.ZipFile, name: str) -> Manifest:
    with _refusing_damage(name):
        text = archive.read(MANIFEST)
        stamp = schema.decode(text, Stamp)
    if stamp.format != FORMAT or stamp.version < 1:
        raise CutlineError(f"{name} is not a Cutline project.")
    if stamp.version > VERSION:
        raise CutlineError(
            f"{name} was saved by a newer version ({stamp.written_by[:40]}, format {stamp.version}). "
            f"This is Cutline {version('cutline')}, which reads up to format {VERSION}. Update Cutline to open it."
        )
    with _refusing_damage(name):
        return schema.decode_any_version(text, Manifest)


def _parquet(progress: Progress, archive: zipfile.ZipFile, member: str, name: str) -> Any:
    import pyarrow.parquet as pq

    with _refusing_damage(name):
        content, size = bytearray(), archive.getinfo(member).file_size
        with archive.open(member) as stream:  # read to its end, so that its checksum is verified
            while block := stream.read(2**24):
                content += block
                progress(0.5 * len(content) / size)
        parquet = pq.ParquetFile(pa.BufferReader(content))
        rows, columns = parquet.metadata.num_rows, parquet.metadata.num_columns
    limits.check_shape(name, rows, columns)
    memory.check_room_for_rows("this project", rows, columns - 1)
    with _refusing_damage(name):
        return parquet.read(use_threads=False)  # threads would each keep memory of their own

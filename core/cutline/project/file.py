"""Saving and opening a project."""

import hashlib
import zipfile
import zlib
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import pyarrow as pa

from cutline.errors import CutlineError
from cutline.progress import Progress, part
from cutline.project import schema, tables
from cutline.project.contents import Contents, Names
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


def names_held(path: Path) -> Names:
    def names(data: StoredData | None) -> list[str]:
        return [column.name for source in data.sources for column in source.columns] if data else []

    try:
        with zipfile.ZipFile(path) as archive:
            limits.check_size(path.name, archive.getinfo(MANIFEST).file_size, limits.STREAMED_BYTES)
            manifest = schema.decode_any_version(archive.read(MANIFEST), Manifest)
    except UNREADABLE:
        return Names([], [])
    return Names(names(manifest.data), names(manifest.new_data))


def write_project(progress: Progress, contents: Contents, path: Path, places: Places) -> None:
    import pyarrow.parquet as pq

    folder, setup, parquets = path.absolute().parent, schema.store(contents.setup, contents.view), {}
    data, parquets[DATA] = tables.pack(*contents.data, folder, places)
    manifest = Manifest(FORMAT, VERSION, f"Cutline {version('cutline')}", setup=setup, data=data)
    if contents.new_data:
        manifest.new_data, parquets[NEW_DATA] = tables.pack(*contents.new_data, folder, places)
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
    with refusing_failures(path.name), path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                limits.check_size(
                    path.name, sum(entry.file_size for entry in archive.infolist()), limits.STREAMED_BYTES
                )
                stamp = schema.decode(text := archive.read(MANIFEST), Stamp)
                if stamp.format == FORMAT and 1 <= stamp.version <= VERSION:
                    return _contents(
                        progress, archive, schema.decode_any_version(text, Manifest), path.absolute().parent, places
                    )
        except MemoryError:
            raise
        except UNREADABLE as error:
            detail = str(error).strip("'\"").split("\n")[0][:160]
            raise CutlineError(
                f"The project {path.name} is damaged or cut short ({detail}). Use another copy."
            ) from None
    if stamp.format != FORMAT or stamp.version < 1:
        raise CutlineError(f"{path.name} is not a Cutline project.")
    raise CutlineError(
        f"{path.name} was saved by a newer version ({stamp.written_by[:40]}, format {stamp.version}). "
        f"This is Cutline {version('cutline')}, which reads up to format {VERSION}. Update Cutline to open it."
    )


def _contents(progress: Progress, archive: zipfile.ZipFile, manifest: Manifest, folder: Path, places: Places) -> Saved:
    setup, view = schema.restore(manifest.setup)
    files = tables.unpack(manifest.data, _parquet(progress, archive, DATA), folder, places)
    memory.give_back()
    if {*setup.columns.request.names, *setup.slicing_columns} - files.columns.keys():
        raise CutlineError("it lacks a column that it uses")
    if manifest.new_data is None:
        return Saved(files, setup, view, None)
    return Saved(
        files, setup, view, tables.unpack(manifest.new_data, _parquet(progress, archive, NEW_DATA), folder, places)
    )


def _parquet(progress: Progress, archive: zipfile.ZipFile, name: str) -> Any:
    import pyarrow.parquet as pq

    content, size = bytearray(), archive.getinfo(name).file_size
    with archive.open(name) as member:  # read to its end, so that its checksum is verified
        while block := member.read(2**24):
            content += block
            progress(0.5 * len(content) / size)
    parquet = pq.ParquetFile(pa.BufferReader(content))
    limits.check_shape(name, parquet.metadata.num_rows, parquet.metadata.num_columns)
    memory.check_room_for_rows("this project", parquet.metadata.num_rows, parquet.metadata.num_columns - 1)
    return parquet.read(use_threads=False)  # threads would each keep memory of their own

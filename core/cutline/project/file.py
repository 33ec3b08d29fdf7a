"""Saving and opening a project."""

import zipfile
import zlib
from collections.abc import Collection
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa

from cutline.analysis.analysis import Analysis
from cutline.analysis.study import Study
from cutline.analysis.validation import new_dataset
from cutline.errors import CutlineError
from cutline.progress import Progress, part
from cutline.project import schema, tables
from cutline.project.schema import FORMAT, VERSION, Manifest, Stamp
from cutline.reading import limits, memory
from cutline.reading.files import Files
from cutline.reading.formats import MANIFEST
from cutline.reading.table import refusing_failures
from cutline.saving import replacing
from cutline.setup import Setup

DATA, NEW_DATA = "data.parquet", "new_data.parquet"
ROWS_AT_ONCE = 250_000


def stored_columns(study: Study, kept: Collection[str] = ()) -> list[str]:
    """The names of the columns whose every row a project of this study holds."""
    setup, wanted = study.setup, study.cohort.dataset.wanted
    used = {*wanted.names, *setup.slicing_columns, *kept}
    return [name for name in study.cohort.dataset.files.columns if name in used]


def save_project(progress: Progress, study: Study, path: Path, kept: Collection[str] = ()) -> None:
    """`kept` are columns to hold on to, though the setup no longer uses them."""
    import pyarrow.parquet as pq

    dataset, folder, setup = study.cohort.dataset, path.absolute().parent, study.setup
    try:
        columns = tables.columns_in_use(progress, dataset, setup, kept)
    except CutlineError as error:
        raise CutlineError(f"The project needs a column that cannot be read. {error.cause}") from None
    data, parquets = tables.pack(dataset, columns, folder)
    manifest = Manifest(FORMAT, VERSION, f"Cutline {version('cutline')}", setup=schema.store(setup), data=data)
    parquets = {DATA: parquets}
    if isinstance(study, Analysis) and study.new_files:
        new = new_dataset(progress, study.cohort, setup.columns, study.new_files, with_hidden=True)[0]
        manifest.new_data, parquets[NEW_DATA] = tables.pack(new, tables.columns_in_use(progress, new, None), folder)
    with replacing(path, study.source_paths) as file, zipfile.ZipFile(file, "w") as archive:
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


def read_project(progress: Progress, path: Path) -> tuple[Files, Setup, Files | None]:
    """The data, the setup, and the new data that the thresholds are checked on."""
    with refusing_failures(path.name), path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                limits.check_size(
                    path.name, sum(entry.file_size for entry in archive.infolist()), limits.STREAMED_BYTES
                )
                stamp = schema.decode(text := archive.read(MANIFEST), Stamp)
                if stamp.format == FORMAT and 1 <= stamp.version <= VERSION:
                    return _contents(
                        progress, archive, schema.decode_any_version(text, Manifest), path.absolute().parent
                    )
        except MemoryError:
            raise
        except (
            *(zipfile.BadZipFile, zlib.error, msgspec.MsgspecError, pa.ArrowException),
            *(KeyError, ValueError, TypeError, RuntimeError, OSError, EOFError),
        ) as error:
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


def _contents(
    progress: Progress, archive: zipfile.ZipFile, manifest: Manifest, folder: Path
) -> tuple[Files, Setup, Files | None]:
    setup = schema.restore(manifest.setup)
    files = tables.unpack(manifest.data, _parquet(progress, archive, DATA), folder)
    memory.give_back()
    if {*setup.columns.wanted.names, *setup.slicing_columns} - files.columns.keys():
        raise CutlineError("it lacks a column that it uses")
    new_data = manifest.new_data
    return files, setup, tables.unpack(new_data, _parquet(progress, archive, NEW_DATA), folder) if new_data else None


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

"""What is kept in case of a crash: the setup and where its data lie, but none of the data."""

from pathlib import Path

import msgspec

from cutline.project import schema
from cutline.project.schema import VERSION, StoredData, StoredSetup
from cutline.project.tables import describe_files
from cutline.reading.files import Files
from cutline.study.study import Study
from cutline.tasks.typed_counts import TypedCounts


class Recovery(msgspec.Struct):
    version: int
    setup: StoredSetup
    data: StoredData
    new_data: StoredData | None
    project: str | None  # where it was last saved or opened
    is_from_project: bool  # its data are those in the project, not those in the sources
    fingerprint: str | None = None  # of the project, as the window last knew it
    typed_counts: list[tuple[str, str, int]] = []  # totals, not cases

    @property
    def name(self) -> str:
        return Path(self.project).name if self.project else " + ".join(source.name for source in self.data.sources)

    @property
    def needs_pasting(self) -> bool:
        return not (self.project or self.typed_counts or self.data.sources[0].path)


def record(study: Study, project: Path | None, fingerprint: str | None) -> bytes:
    files, new_files = study.cohort.dataset.files, study.new_files
    data, new_data = _described(files), _described(new_files) if new_files else None
    setup, path = schema.store(study.setup, study.view), str(project) if project else None
    counts = first.cells if isinstance(first := files.tables[0], TypedCounts) else []
    return schema.encode(Recovery(VERSION, setup, data, new_data, path, files.is_stored, fingerprint, counts))


def _described(files: Files) -> StoredData:
    data = describe_files(files)
    for source, table in zip(data.sources, files.tables, strict=True):
        source.path = str(table.source.path.absolute()) if table.source.path else None
        source.sha256 = table.known_checksum
    return data


def recorded(path: Path) -> Recovery | None:
    try:
        found = schema.decode_any_version(path.read_bytes(), Recovery)
    except (OSError, msgspec.MsgspecError):
        return None
    return found if found.version == VERSION else None

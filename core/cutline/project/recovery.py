"""What is kept in case of a crash: the setup and where its data lie, but none of the data."""

from pathlib import Path

import msgspec

from cutline.analysis.study import Study
from cutline.project import schema
from cutline.project.schema import VERSION, StoredData, StoredSetup
from cutline.project.tables import describe_files


class Recovery(msgspec.Struct):
    version: int
    setup: StoredSetup
    data: StoredData
    new_data: StoredData | None
    project: str | None  # where it was last saved or opened
    is_from_project: bool  # its data are those in the project, not those in the sources

    @property
    def name(self) -> str:
        return Path(self.project).name if self.project else " + ".join(source.name for source in self.data.sources)


def record(study: Study, project: Path | None) -> bytes:
    files, new_files = study.cohort.dataset.files, study.new_files
    data, new_data = describe_files(files), describe_files(new_files) if new_files else None
    setup, path = schema.store(study.setup), str(project) if project else None
    return schema.encode(Recovery(VERSION, setup, data, new_data, path, files.is_stored))


def recorded(path: Path) -> Recovery | None:
    try:
        found = schema.decode_any_version(path.read_bytes(), Recovery)
    except (OSError, msgspec.MsgspecError):
        return None
    return found if found.version == VERSION else None

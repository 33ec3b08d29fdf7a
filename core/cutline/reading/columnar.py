"""What formats share that declare their columns, and can be read a few columns at a time."""

import pandas as pd

from cutline.errors import CutlineError
from cutline.reading import limits
from cutline.reading.header import column_names
from cutline.reading.source import Source
from cutline.reading.table import Table


class ColumnarTable(Table):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        if source.path is None or source.is_gzipped():
            raise CutlineError(f"{self.name} is packed. Unpack it first: Cutline reads only text and workbooks packed.")
        self._path = source.path

    def _declare(self, stored_names: list[str], rows: int) -> None:
        limits.check_shape(self.name, rows, len(stored_names))
        self._stored_names = stored_names
        self.names = column_names(stored_names, len(stored_names))

    def _numbered(self, frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
        if not len(frame):
            raise CutlineError(f"{self.name} has no rows of data.")
        return frame.set_axis(names, axis=1).set_axis(pd.RangeIndex(1, len(frame) + 1))

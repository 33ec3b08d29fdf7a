"""What Python's functions take as data."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from cutline.keywords import ArrowStream

Table = pd.DataFrame | ArrowStream | Mapping[Any, Any] | str | os.PathLike[str]
Tables = Table | Sequence[Table] | None

"""How much more memory this process may take. Linux grants any request and then kills, so it is asked first."""

import ctypes
import re
import sys
from contextlib import suppress
from pathlib import Path

import pyarrow as pa

from cutline.errors import CutlineError

LARGE_ROWS = 2_000_000
BYTES_PER_ROW, BYTES_PER_CELL = 20, 20  # the least that a row and each of its cells in use take, once sorted


def _amounts(path: str) -> dict[str, int]:
    lines = re.findall(r"^(\w+):? +\t? *(\d+)( kB)?$", Path(path).read_text().replace("\t", " "), re.MULTILINE)
    return {name: int(number) * (1024 if unit else 1) for name, number, unit in lines}


def room() -> float:
    """The least of what the machine, the process's own limit and its container leave; elsewhere, infinite."""
    rooms = [float("inf")]
    with suppress(OSError, KeyError, ImportError):
        import resource

        machine = _amounts("/proc/meminfo")
        rooms.append(machine["MemAvailable"] + machine["SwapFree"])
        for limit, used in ((resource.RLIMIT_AS, "VmSize"), (resource.RLIMIT_DATA, "VmData")):
            if (most := resource.getrlimit(limit)[0]) != resource.RLIM_INFINITY:
                rooms.append(most - _amounts("/proc/self/status")[used])
    with suppress(OSError, KeyError, ValueError):  # a limit of "max" is none
        group = "/sys/fs/cgroup" + Path("/proc/self/cgroup").read_text().rpartition("0::")[2].strip()
        rooms.append(int(Path(group, "memory.max").read_text()) - _amounts(f"{group}/memory.stat")["anon"])
    return min(rooms)


def check_room_for_rows(name: str, rows: float, columns: int) -> None:
    needed = rows * (BYTES_PER_ROW + BYTES_PER_CELL * columns)
    if needed > 2**24 and needed > (free := max(room(), 0)):
        raise CutlineError(
            f"There is not enough memory for {name}: it needs about {needed / 2**20:,.0f} MB, and "
            f"{free / 2**20:,.0f} MB are free. Close other programs, use fewer models, or open counted rows."
        )


def give_back() -> None:
    """The allocators hold on to what large work has freed: hundreds of megabytes, which the next would add to."""
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def give_back_after(rows: int) -> None:
    """After a pass over so many rows, if they are enough for that to be worth its time."""
    if rows > LARGE_ROWS:
        give_back()

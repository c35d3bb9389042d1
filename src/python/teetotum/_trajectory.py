"""A replay's columns, as the library hands them over."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import ColumnCallback, Handle, call, decode, library


@dataclass
class Trajectory:
    """`constants` are the columns before `status`, which are the same at every time."""

    constants: dict[str, object] = field(default_factory=dict)
    columns: dict[str, NDArray[np.float64]] = field(default_factory=dict)

    def add(self, name: str, values: Any, count: int, text: bytes | None) -> None:
        if text is not None:
            self.constants[name] = decode(text)
        elif self.columns or name == "status":
            self.columns[name] = np.ctypeslib.as_array(values, (count,)).copy()
        else:
            self.constants[name] = int(values[0]) if name == "member" else values[0]


def replayed(source: Handle | bytes, member: int, every: float, options: Handle) -> Trajectory:
    """Replays a member of an open study, or of the result at a path."""
    trajectory, raised = Trajectory(), []

    def take(_: object, name: bytes, values: Any, count: int, text: bytes | None) -> None:
        try:
            trajectory.add(decode(name), values, count, text)
        except BaseException as error:  # ctypes would print it, and go on without the column
            raised.append(error)

    callback = ColumnCallback(take)
    library().tt_options_on_trajectory(options, callback, None)
    function = "tt_replay_result" if isinstance(source, bytes) else "tt_replay"
    call(function, source, member, every, options, None, None)
    if raised:
        raise raised[0]
    return trajectory

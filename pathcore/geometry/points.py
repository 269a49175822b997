"""Points on the plane as complex numbers, so that `abs` is a length and a division a rotation.

Left is the side of positive angles, as it is when y points up.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError

MAX_COORDINATE = 1e100  # its cube must not overflow


def checked_points(value: Any, role: str) -> NDArray[np.float64]:
    """A row of (x, y) for each."""
    try:
        rows = np.array(value, np.float64)
    except (TypeError, ValueError, OverflowError):
        rows = np.empty(0)
    if rows.ndim != 2 or rows.shape[1] != 2 or not (abs(rows) < MAX_COORDINATE).all():
        raise InputError(
            "bad-points",
            "The {role} will not do: {value:short}. Give each point as two finite numbers.",
            role=role,
            value=value,
        )
    return rows


def checked_point(value: Any, role: str) -> complex:
    """From (x, y), or a shapely point."""
    is_shapely = getattr(value, "geom_type", "") == "Point"
    return complex(*checked_points(list(value.coords) if is_shapely else [value], role)[0])


def as_complex(rows: NDArray[np.float64]) -> NDArray[np.complex128]:
    return np.asarray(rows[..., 0] + 1j * rows[..., 1])


def as_rows(points: Any) -> NDArray[np.float64]:
    return np.stack([np.real(points), np.imag(points)], axis=-1)

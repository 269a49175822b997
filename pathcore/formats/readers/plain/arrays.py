"""NumPy's `.npy` files: a table of numbers, or a picture."""

import io
import math
import tokenize
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError
from pathcore.formats.mapping.level import Level
from pathcore.formats.readers.plain import cells
from pathcore.limits import check_size


def read_array(data: bytes) -> NDArray[Any]:
    """Only plain numbers are read, so nothing in the file is ever run."""
    file, npy = io.BytesIO(data), np.lib.format
    try:
        is_short = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_short else npy.read_array_header_2_0
        shape, is_by_columns, dtype = read_header(file)
        if dtype.kind in "biuf":
            flat = np.frombuffer(data, dtype, math.prod(shape), file.tell())
            array = flat.reshape(shape, order="F" if is_by_columns else "C")
            if array.ndim == 2 or (dtype == np.uint8 and shape[2:] in ((3,), (4,))):
                return array
    except (ValueError, OverflowError, SyntaxError, tokenize.TokenError) as error:
        raise InputError(
            "damaged-data", "This .npy file is damaged: {cause}.", cause=str(error)
        ) from None
    raise InputError(
        "bad-array",
        "This array is {dtype}{shape}. A map is numbers [y, x], or a picture uint8[y, x, 3].",
        dtype=str(dtype),
        shape=list(shape),
    )


def as_pixels(array: NDArray[Any]) -> NDArray[np.uint8]:
    return np.pad(array, ((0, 0), (0, 0), (0, 4 - array.shape[2])), constant_values=255)


def survey(array: NDArray[Any], level: Level) -> None:
    check_size(array.shape[1], array.shape[0], level.max_side)
    table, symbols = array.astype(np.float64) + 0.0, cells.Symbols()
    is_odd = ~(table >= 0)
    odd, places = np.unique(table[is_odd], return_inverse=True)
    table[is_odd] = np.array([symbols.code_of(f"{value:.15g}") for value in odd.tolist()])[places]
    cells.lay(level, table, symbols)

"""NumPy's `.npy` files: a table of numbers, or a picture."""

import io
import tokenize
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pathcore.errors import InputError
from pathcore.formats.files import File
from pathcore.formats.mapping.level import Level
from pathcore.formats.readers.pictures.drawing import survey_colours
from pathcore.formats.readers.plain import cells
from pathcore.limits import check_size


def read_array(data: bytes) -> NDArray[Any]:
    """Only plain numbers are read, so nothing in the file is ever run."""
    try:
        array: NDArray[Any] = np.load(io.BytesIO(data), allow_pickle=False)
    except (ValueError, OverflowError, MemoryError, SyntaxError, tokenize.TokenError) as error:
        sentence = "This .npy file is damaged, or holds more than numbers: {cause}."
        raise InputError("damaged-data", sentence, cause=str(error)) from None
    is_picture = array.dtype == np.uint8 and array.shape[2:] in ((3,), (4,))
    if is_picture or (array.ndim == 2 and array.dtype.kind in "biuf"):
        return array
    raise InputError(
        "bad-array",
        "This array is {dtype}{shape}. A map is numbers [y, x], or a picture uint8[y, x, 3].",
        dtype=str(array.dtype),
        shape=list(array.shape),
    )


def survey(file: File, level: Level) -> None:
    array = read_array(file.data)
    if array.ndim == 3:
        rgba = np.pad(array, ((0, 0), (0, 0), (0, 4 - array.shape[2])), constant_values=255)
        return survey_colours(rgba, level)
    if level.cell_size != 1:
        sentence = "cell_size is for pictures, and this is a table. Leave it out."
        raise InputError("option-not-for-format", sentence)
    check_size(array.shape[1], array.shape[0], level.max_side)
    table, symbols = array.astype(np.float64) + 0.0, cells.Symbols()
    is_odd = ~(table >= 0)
    odd, indices = np.unique(table[is_odd], return_inverse=True)
    table[is_odd] = np.array([symbols.code_of(f"{value:.15g}") for value in odd.tolist()])[indices]
    return cells.lay(level, table, symbols)

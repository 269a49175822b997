"""Pictures in and out of the browser, which decodes them for the page."""

from typing import Any

import js
import numpy as np
from pyodide.ffi import JsException, to_js

from pathcore import InputError
from pathcore.formats.guarded import check_bytes
from workbench.dom import element
from workbench.model.importing import Pixels

PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp")


async def pixels_of(file: Any) -> Pixels:
    picture = js.Image.new()
    picture.src = url = js.URL.createObjectURL(file)

    def settle(done: Any, _: Any) -> None:
        picture.onload = picture.onerror = done

    sentence = "{name} is damaged: the browser cannot read it as a picture."
    damaged = InputError("damaged-picture", sentence, name=file.name)
    try:
        # Loading gives the size without unpacking the pixels, so a huge one is refused cheaply.
        await js.Promise.new(settle)
        width, height = picture.naturalWidth, picture.naturalHeight
        if not width:
            raise damaged
        check_bytes(4 * width * height, f"{file.name}, of {width} × {height} pixels, unpacked")
        context = js.OffscreenCanvas.new(width, height).getContext("2d")
        context.drawImage(picture, 0, 0)
        pixels = context.getImageData(0, 0, width, height).data.to_bytes()
    except JsException:
        raise damaged from None
    finally:
        js.URL.revokeObjectURL(url)
    return np.frombuffer(pixels, np.uint8).reshape(height, width, 4)


def canvas_of(pixels: Pixels) -> Any:
    height, width = pixels.shape[:2]
    canvas = element("canvas", width=width, height=height)
    data = js.Uint8ClampedArray.new(to_js(pixels.tobytes()))
    canvas.getContext("2d").putImageData(js.ImageData.new(data, width, height), 0, 0)
    return canvas

"""Validates a map's background image."""

import io
import warnings
from base64 import b64encode
from hashlib import sha256
from typing import Final, NamedTuple

lazy from PIL import Image, ImageOps

from wreckoner.engine.map_spec import Background
from wreckoner.errors import Refusal
from wreckoner.geometry.grid import Grid
lazy from wreckoner.formats.map_svg import ROW_STEP, get_map_size

MAX_IMAGE_BYTES: Final = 20 * 2**20
MAX_PIXEL_COUNT: Final = 50_000_000
MAX_SIDE_PIXEL_COUNT: Final = 16_000
_IMAGE_FORMATS: Final = ("PNG", "JPEG", "WEBP")


class MapImage(NamedTuple):
    data: bytes
    media_type: str

    @property
    def id(self) -> str:
        """The id that `Encounter.store_image` returns for `data`."""
        return sha256(self.data).hexdigest()

    def format_data_url(self) -> str:
        return f"data:{self.media_type};base64,{b64encode(self.data).decode()}"


def read_image(name: str, data: bytes) -> tuple[MapImage, float]:
    """Return the image in `data` and its aspect ratio. Size limits are checked before decoding."""
    if len(data) > MAX_IMAGE_BYTES:
        raise Refusal(
            "image_too_large",
            "{name}: the picture is over {megabytes} MB. Scale it down, or save it as JPEG or WebP.",
            name=name,
            megabytes=MAX_IMAGE_BYTES >> 20,
        )
    pixel_refusal = Refusal(
        "image_too_many_pixels",
        "{name}: the picture has over {pixel_count:,} pixels, or over {side_count:,} on one side. "
        "Scale it down.",
        name=name,
        pixel_count=MAX_PIXEL_COUNT,
        side_count=MAX_SIDE_PIXEL_COUNT,
    )
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(data), "r", _IMAGE_FORMATS) as image,
        ):
            if image.width * image.height > MAX_PIXEL_COUNT or max(image.size) > MAX_SIDE_PIXEL_COUNT:
                raise pixel_refusal
            ImageOps.exif_transpose(image, in_place=True)  # decodes it, and rotates it as a browser does
            media_type = "image/jpeg" if image.format == "MPO" else Image.MIME[image.format or ""]
            return MapImage(data, media_type), image.width / image.height
    except Image.DecompressionBombError:
        raise pixel_refusal from None
    except OSError, ValueError, SyntaxError:
        raise Refusal(
            "invalid_image",
            "{name}: this is not a complete PNG, JPEG or WebP picture. Save it again as one of those.",
            name=name,
        ) from None


def fit_background(image_id: str, aspect_ratio: float, grid: Grid) -> Background:
    """Return the smallest centred rectangle of `aspect_ratio` that covers `grid`."""
    map_width, map_height = (length / ROW_STEP for length in get_map_size(grid))
    width = min(max(map_width, map_height * aspect_ratio), 10_000)
    height = min(width / aspect_ratio, 10_000)
    x, y, width, height = (
        round(length, 3) for length in ((map_width - width) / 2, (map_height - height) / 2, width, height)
    )
    return Background(image=image_id, x=x, y=y, width=width, height=height)

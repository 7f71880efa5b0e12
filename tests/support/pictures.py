"""Generated pictures of Chinese text."""

import io
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont


def picture(*lines, form="PNG", size=(420, 110)):
    """A tab in a line starts another column. A PNG has a transparent ground, and a PDF is a scan."""
    font = ImageFont.truetype(str(next(Path("/usr/share/fonts").rglob("wqy-microhei.ttc"))), 22)
    image = Image.new("RGBA", size) if form == "PNG" else Image.new("RGB", size, "white")
    for row, line in enumerate(lines):
        for column, text in enumerate(line.split("\t")):
            ImageDraw.Draw(image).text((12 + 150 * column, 6 + 34 * row), text, "black", font)
    image.save(buffer := io.BytesIO(), form)
    return buffer.getvalue()

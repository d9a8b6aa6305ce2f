"""The picture with which a link unfurls. It is given public facts alone."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path
from typing import Final

from PIL import Image, ImageDraw, ImageFont

from tournament.watching.chronicle import Chronicle, Row
from tournament.watching.emblems import emblem_of

# The size that link previews are cut to.
SIZE: Final = (1200, 630)
MARGIN: Final = 60
TEXT_WIDTH: Final = 690
MOST_ROWS: Final = 7
COLOURS: Final = 64
# The night's colours, from site.css.
PAGE, PANEL, INK, SOFT, ACCENT = "#111029", "#1b1a3d", "#eceaf9", "#aeaad0", "#f1c66b"
FONT: Final = Path(__file__).parent / "font/DejaVuSans.ttf"
# No font has a glyph for it.
UNDRAWABLE: Final = "\U0010ffff"


def picture(caption: str, title: str, lines: Sequence[str], chronicle: Chronicle | None) -> bytes:
    """A PNG. With a `chronicle`, it has the top of the standings."""
    image = Image.new("RGB", SIZE, PAGE)
    draw, rows = ImageDraw.Draw(image), chronicle.rows if chronicle else []
    width, y = TEXT_WIDTH if rows else SIZE[0] - 2 * MARGIN, MARGIN
    # A name in a script that the font lacks would be a row of boxes.
    seats = {row.standing.player: f"Seat {row.number}" for row in rows}
    aliases = {name: seat for name, seat in seats.items() if _drawable(name) != name}
    # Each block's words, size of type, colour, and most lines.
    blocks = [(caption, 26, SOFT, 1), (title, 56, ACCENT, 2)]
    blocks += [(line, 28, INK, 4) for line in lines]
    for words, size, colour, most in blocks:
        text = words
        for name in sorted(aliases, key=len, reverse=True):
            text = text.replace(name, aliases[name])
        wrapped = _wrapped(_drawable(text), size, width, most)
        if y + len(wrapped) * size * 1.3 > SIZE[1] - 2 * MARGIN + 20:
            break
        for line in wrapped:
            draw.text((MARGIN, y), line, colour, _font(size))
            y += round(size * 1.3)
        y += 20
    draw.text((MARGIN, SIZE[1] - MARGIN), "Nightpact", ACCENT, _font(30), "ls")
    if chronicle and rows:
        draw.rounded_rectangle((790, 40, SIZE[0] - 40, SIZE[1] - 40), 20, PANEL)
        for number, row in enumerate(rows[:MOST_ROWS]):
            name = aliases.get(row.standing.player, row.standing.player)
            _draw_row(draw, chronicle, row, name, 99 + 72 * number)
    # A palette makes it a third of the size.
    image.quantize(COLOURS, Image.Quantize.FASTOCTREE).save(file := BytesIO(), "PNG")
    return file.getvalue()


def _draw_row(draw: ImageDraw.ImageDraw, chronicle: Chronicle, row: Row, name: str, y: int) -> None:
    standing, x = row.standing, 840
    emblem = emblem_of(standing.player, chronicle.emblems.get(standing.player, ""))
    # Pillow has no oklch. Its hues run about 25° ahead of these.
    draw.circle((x, y), 24, f"hsl({(emblem.hue - 25) % 360}, 50%, 45%)")
    star = [(x + 1.5 * point.x, y + 1.5 * point.y) for point in emblem.points]
    draw.polygon(star, "white" if emblem.filled else None, "white", 2)
    colour, score = SOFT if standing.out else INK, f"{standing.score:,}"
    score = score if chronicle.table.game.score_name else ""
    room = 250 - round(_font(28).getlength(score))
    draw.text((x + 38, y), name := _wrapped(name, 28, room, 1)[0], colour, _font(28), "lm")
    if standing.out or chronicle.table.game.is_resting(standing):
        draw.line((x + 36, y, x + 40 + _font(28).getlength(name), y), SOFT, 2)
    draw.text((SIZE[0] - 62, y), score, colour, _font(28), "rm")


def _wrapped(text: str, size: int, width: int, most: int) -> list[str]:
    """The last line ends in an ellipsis if there was more."""
    lines = list(_lines(text, _font(size), width - size))
    return lines if len(lines) <= most else [*lines[: most - 1], f"{lines[most - 1]}…"]


def _lines(text: str, font: ImageFont.FreeTypeFont, width: int) -> Iterator[str]:
    line = ""
    for letter in text:
        if font.getlength(line + letter) > width:
            full, space, rest = line.rpartition(" ")
            yield full if space else line
            line = rest if space else ""
        line += letter
    yield line


def _drawable(text: str) -> str:
    return "".join(letter for letter in text if _glyph(letter) != _glyph(UNDRAWABLE))


@lru_cache(maxsize=4_096)
def _glyph(letter: str) -> bytes:
    return bytes(_font(16).getmask(letter))


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT, size)

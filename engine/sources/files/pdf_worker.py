"""A program that takes a PDF on standard input, and prints the text of its pages as JSON.

It runs apart from naze because PDFium unpacks a stream of any size, and a damaged file can crash it.
"""

import ctypes
import json
import sys
from collections import Counter
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

_MOST_MEMORY = 2**30  # bytes, besides the file itself
_HYPHENS = (0x02, 0xFFFE)  # PDFium's marks for a hyphen at the end of a line
_SMALLEST = 1  # point
_FURIGANA, _LARGEST_FURIGANA = 0.6, 8  # of the usual size, and in points; a slide's body is half its title's size
_SHOWN, _UNDRAWN, _HIDDEN = "shown", "undrawn", "hidden"


def main(longest: int) -> dict[str, Any]:
    data = sys.stdin.buffer.read()
    if sys.platform == "linux":  # other systems do not enforce it
        import resource

        room, (_, most) = _MOST_MEMORY + len(data), resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (room if most == resource.RLIM_INFINITY else min(room, most), most))
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
        return {"problem": "locked" if is_locked else "damaged"}
    pages: list[str] = []
    counts: Counter[str] = Counter()
    for page in document:
        characters = page.get_textpage()
        if (longest := longest - characters.count_chars()) < 0:
            return {"problem": "long"}
        pages.append(_text_of(page, characters, counts))
        page.close()
    return {"pages": pages, "counts": counts}


def _text_of(page: Any, characters: Any, counts: Counter[str]) -> str:
    runs: dict[int | None, tuple[str, float]] = {None: (_SHOWN, 0)}  # PDFium's own spaces belong to no run
    found, unmapped = [], 0
    for at in range(characters.count_chars()):
        run = pdfium.FPDFText_GetTextObject(characters.raw, at)
        address = None if pdfium.FPDFText_IsGenerated(characters.raw, at) else ctypes.cast(run, ctypes.c_void_p).value
        if address not in runs:
            size = _size(characters, at)
            runs[address] = (_visibility(run, page, characters, at) if size >= _SMALLEST else _HIDDEN, size)
        code = pdfium.FPDFText_GetUnicode(characters.raw, at)
        unmapped += pdfium.FPDFText_HasUnicodeMapError(characters.raw, at) == 1
        found.append(("" if code in _HYPHENS or code > sys.maxunicode else chr(code), *runs[address]))
    written = Counter(visibility for letter, visibility, _ in found if letter.strip())
    has_picture = any(page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_IMAGE]))
    # OCR lays undrawn text over the picture of a page, and that is what a reader sees.
    read = {_SHOWN, _UNDRAWN} if has_picture and written[_UNDRAWN] > written[_SHOWN] else {_SHOWN}
    counts["hidden"] += sum(visibility not in read for visibility, _ in runs.values())
    if 2 * unmapped > written.total():
        counts["garbled"] += 1
        return ""
    text = _without_furigana([(letter, size) for letter, visibility, size in found if visibility in read])
    counts["scanned"] += has_picture and not text.strip()
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _size(characters: Any, at: int) -> float:
    """As drawn, in points."""
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(characters.raw, at, matrix)
    return float(abs(pdfium.FPDFText_GetFontSize(characters.raw, at)) * abs(complex(matrix.c, matrix.d)))


def _visibility(run: Any, page: Any, characters: Any, at: int) -> str:
    mode = pdfium.FPDFTextObj_GetTextRenderMode(run)
    colour = (
        pdfium.FPDFText_GetStrokeColor if mode == pdfium.FPDF_TEXTRENDERMODE_STROKE else pdfium.FPDFText_GetFillColor
    )
    *_, alpha = parts = [ctypes.c_uint(255) for _ in "rgba"]
    colour(characters.raw, at, *parts)
    left, bottom, right, top = characters.get_charbox(at)
    page_left, page_bottom, page_right, page_top = page.get_bbox()
    if right < page_left or left > page_right or top < page_bottom or bottom > page_top:
        return _HIDDEN
    return _UNDRAWN if mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE or not alpha.value else _SHOWN


def _without_furigana(letters: list[tuple[str, float]]) -> str:
    """It is kana that is much smaller than the page's kanji."""
    sizes = Counter(size for letter, size in letters if "一" <= letter <= "鿿")
    small = min(_FURIGANA * max(sizes, key=sizes.__getitem__, default=0), _LARGEST_FURIGANA)
    kept: list[str] = []
    aside: list[str] = []
    for letter, size in [*letters, ("", float("inf"))]:
        if size <= small:
            aside.append(letter)
            continue
        words = "".join("".join(aside).split())
        is_furigana = words and all("ぁ" <= one <= "ー" for one in words)
        kept += ["\n" * ("\n" in aside), letter] if is_furigana else [*aside, letter]
        aside.clear()
    return "".join(kept)


if __name__ == "__main__":
    json.dump(main(int(sys.argv[1])), sys.stdout)

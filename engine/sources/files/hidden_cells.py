"""The rows and columns that a workbook hides, and its cells of errors. calamine reports neither."""

import posixpath
import zipfile
from typing import NamedTuple

from lxml import etree

_LAST_COLUMN = 16_384


class Hidden(NamedTuple):
    rows: set[int]  # both from 1
    columns: set[int]
    errors: dict[str, str]  # such as #NAME?, by address


def hidden_cells(archive: zipfile.ZipFile) -> dict[str, Hidden]:
    """By sheet name. A filter or a folded group hides rows in the same way."""
    parts = {name.replace("\\", "/").casefold(): name for name in archive.namelist()}
    parser = etree.XMLParser(resolve_entities=False)

    def part(target: str, folder: str = "") -> str:
        return parts[posixpath.normpath(posixpath.join("/", folder, target)).lstrip("/").casefold()]

    def links(name: str) -> list[etree._Element]:
        return list(etree.fromstring(archive.read(part(name)), parser).iter("{*}Relationship"))

    books = [link.get("Target") for link in links("_rels/.rels") if link.get("Type", "").endswith("/officeDocument")]
    folder, name = posixpath.split(book := books[0] if books else "xl/workbook.xml")
    targets = {link.get("Id"): link.get("Target") for link in links(posixpath.join(folder, f"_rels/{name}.rels"))}
    return {
        sheet.get("name"): _in_sheet(archive, part(targets[link], folder))
        for sheet in etree.fromstring(archive.read(part(book)), parser).iter("{*}sheet")
        for link in sheet.xpath("@*[local-name() = 'id']")
        if link
    }


def _in_sheet(archive: zipfile.ZipFile, name: str) -> Hidden:
    hidden, row = Hidden(set(), set(), {}), 0
    with archive.open(name) as sheet:
        for _, element in etree.iterparse(sheet, tag=("{*}row", "{*}col"), resolve_entities=False):
            is_row = element.tag.endswith("row")
            row = int(element.get("r", row + 1)) if is_row else row
            if element.get("hidden") in ("1", "true") or not float(element.get("ht" if is_row else "width", 1)):
                if is_row:
                    hidden.rows.add(row)
                else:
                    hidden.columns.update(
                        range(int(element.get("min")), min(int(element.get("max")), _LAST_COLUMN) + 1)
                    )
            hidden.errors.update((cell.get("r"), cell.findtext("{*}v", "")) for cell in element if cell.get("t") == "e")
            element.clear()
    return hidden

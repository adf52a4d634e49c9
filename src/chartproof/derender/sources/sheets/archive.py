"""The zip file around a workbook, of which only so much is ever unpacked."""

import io
import posixpath
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from chartproof.chart.words import message
from chartproof.errors import InputError

MAX_UNPACKED = 100_000_000
ITEM_BYTES = 20  # a tag or a record counts as at least this much, as tiny ones cost more than their bytes


class Links(NamedTuple):
    """The parts that one part refers to."""

    by_id: dict[str, str]
    by_kind: dict[str, str]


class Archive:
    def __init__(self, data: bytes) -> None:
        self._zip = ZipFile(io.BytesIO(data))
        self._parts = {part.filename.replace("\\", "/").lower(): part for part in self._zip.infolist()}
        self._unpacked = 0

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def spend(self, size: int) -> None:
        self._unpacked += max(size, 0)
        if self._unpacked > MAX_UNPACKED:
            raise InputError(message("large_workbook", limit=MAX_UNPACKED // 10**6))

    def read(self, name: str) -> bytes:
        """A part's bytes. Asked for no more than its stated size, zipfile unpacks no more."""
        part = self._parts[name.lower()]
        self.spend(part.file_size)
        with self._zip.open(part) as file:
            return file.read(part.file_size)

    def elements(self, name: str, *tags: str) -> Iterator[Element]:
        """The part's elements with these tags, each as it ends, and without namespaces, which vary."""
        data = self.read(name)
        self.spend(data.count(b"<") * ITEM_BYTES - len(data))
        if b"<!DOCTYPE" in data:  # no spreadsheet program writes one, and its entities may be huge
            raise ValueError(f"{name} declares a document type")
        for _, element in iterparse(io.BytesIO(data)):
            element.tag = local(element.tag)
            if element.tag in tags:
                yield element
                element.clear()

    def links(self, name: str) -> Links:
        folder, file = posixpath.split(name)
        links, listing = Links({}, {}), posixpath.join(folder, "_rels", f"{file}.rels")
        for link in self.elements(listing, "Relationship") if listing in self else ():
            target = posixpath.normpath(posixpath.join("/", folder, link.attrib["Target"])).lstrip("/")
            links.by_id[link.attrib["Id"]] = target
            links.by_kind[posixpath.basename(link.attrib["Type"])] = target
        return links


def local(name: str) -> str:
    return name.rpartition("}")[2]


def attributes(element: Element) -> dict[str, str]:
    return {local(name): value for name, value in element.items()}

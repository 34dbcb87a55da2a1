"""Reads XML into a tree, for the formats in which a result depends on other parts of the file."""

from xml.etree.ElementTree import Element, TreeBuilder

from wicked_testing.api import ReportFile


def read_tree(file: ReportFile, texts: tuple[str, ...]) -> Element:
    """Only the elements named in `texts` keep their text, since the tests' output can be most of the file."""
    builder = TreeBuilder()
    wants_text = False

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal wants_text
        wants_text = builder.start(tag.rpartition(":")[2], attributes).tag in texts

    def end(tag: str) -> None:
        nonlocal wants_text
        wants_text = False
        builder.end(tag.rpartition(":")[2])

    def add_text(text: str) -> None:
        if wants_text:
            builder.data(text)

    file.walk_xml(start, end, add_text)
    return builder.close()

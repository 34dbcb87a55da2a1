"""Chooses the lines that a run measures."""

from wicked_testing.change.base import find_base
from wicked_testing.change.edits import Change
from wicked_testing.change.lines import ChangedCode, find_changed_code, list_product_files
from wicked_testing.errors import WickedError
from wicked_testing.gate.content import Content
from wicked_testing.ledger.ledger import Ledger
from wicked_testing.ledger.sources import Sources


def find_lines_to_measure(ledger: Ledger, content: Content, sources: Sources, given: str | None) -> ChangedCode | None:
    try:
        base = find_base(ledger.root, content.source, sources, given, ledger.config.get("base"))
    except WickedError:  # A run needs no base. The gate says that it is missing.
        return None
    if not base.commit:
        return None
    change = Change(ledger.root, base, content.source, content.project_files(), content.scenario_files, sources)
    return find_changed_code(change) if list_product_files(change) else None

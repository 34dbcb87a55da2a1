"""One hash of a listing, and the difference between two."""

import hashlib

from wicked_testing.source.listing import Listing


def fingerprint(files: Listing) -> str:
    entries = sorted(map("\t".join, files.items()))
    return hashlib.sha256("\0".join(entries).encode(errors="surrogateescape")).hexdigest()


def find_differing(first: Listing, second: Listing) -> list[str]:
    """The paths that were added, removed or changed."""
    if first == second:
        return []
    return sorted({path for path, _ in first.items() ^ second.items()})

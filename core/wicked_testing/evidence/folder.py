"""Fills a run's folder. Text and captured bytes are masked on their way in; JSON must be masked already."""

import os
import re
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path

from wicked_testing.evidence.files import explain_write_errors, json_rows
from wicked_testing.evidence.secrets import Secrets
from wicked_testing.model.subject import Subject

CUT_NOTICE = b"\n[wicked-testing: this was past the size limit, and is not all kept]\n"


class EvidenceFolder:
    def __init__(self, path: Path, secrets: Secrets) -> None:
        self.path = path
        self.secrets = secrets
        self._claimed: set[str] = set()

    def claim(self, prefix: str, name: str) -> str:
        """A free path under artifacts/. The prefix also keeps a host's instruction files, like AGENTS.md, inert."""
        plain = re.sub(r"[^\w.-]+", "_", self.secrets.mask(name), flags=re.ASCII)[-80:]
        relative, copy = f"artifacts/{prefix}.{plain}", 1
        while relative.lower() in self._claimed:
            copy += 1
            relative = f"artifacts/{prefix}.{copy}.{plain}"
        self._claimed.add(relative.lower())
        return relative

    def write_json(self, relative: str, data: Mapping[str, object]) -> None:
        self.write_bytes(relative, [json_rows(data)])

    def write_text(self, relative: str, text: str) -> None:
        self.write_bytes(relative, [self.secrets.mask(text).encode(errors="replace")])

    def write_subjects(self, subjects: Mapping[str, Subject]) -> None:
        """All are read first, since one may give away a secret that another only holds."""
        rules = {name: [self.secrets.note_output(part()) for part in each.parts] for name, each in subjects.items()}
        for relative, subject in subjects.items():
            parts = (
                self.secrets.mask_stream(part(), own) for part, own in zip(subject.parts, rules[relative], strict=True)
            )
            self.write_bytes(relative, chain(*parts, [CUT_NOTICE] if subject.cut else []), subject.mode)

    def write_bytes(self, relative: str, chunks: Iterable[bytes], mode: int = 0o666) -> None:
        path, flags = f"{self.path}/{relative}", os.O_WRONLY | os.O_CREAT | os.O_TRUNC
        with explain_write_errors(path):
            try:
                descriptor = os.open(path, flags, mode)
            except FileNotFoundError:
                Path(path).parent.mkdir(parents=True, exist_ok=True)
                descriptor = os.open(path, flags, mode)
            with os.fdopen(descriptor, "wb") as file:
                file.writelines(chunks)

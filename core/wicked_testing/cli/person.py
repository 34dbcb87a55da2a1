"""A person as the reviewer, at a prompt. The same rules hold: a PASS needs a quote."""

import json
import sys
from pathlib import Path
from typing import Any

from wicked_testing.model.review import Review
from wicked_testing.model.text import printable, shorten
from wicked_testing.pipeline.acceptance.packet import Packet
from wicked_testing.runner.interrupts import Interrupts

_VERDICTS = {"p": "PASS", "f": "FAIL", "i": "INCONCLUSIVE"}
_READ = 1 << 20


class Person:
    def review(self, packet: Packet, interrupts: Interrupts) -> Review:
        request, files = packet.request, {}
        for relative in request["evidence"]:
            with Path(packet.path, relative).open(errors="replace") as file:
                files[relative] = file.read(_READ)
            mark = " (an agent's own account)" if relative in request["attested"] else ""
            _say(f"\n--- {relative}{mark}\n{shorten(files[relative].rstrip(), 2000)}\n")
        _say(f"\nThe whole files are in {packet.path}\n")
        try:
            with interrupts.raising():
                answers = [_answer(question, files) for question in request["questions"]]
        except (EOFError, KeyboardInterrupt):
            return Review("a person", "advisory", problem="The review was not finished.")
        return Review("a person", "advisory", json.dumps({"answers": answers}))


def _answer(question: dict[str, Any], files: dict[str, str]) -> dict[str, Any]:
    about = f" (step {question['step']})" if question.get("step") else ""
    _say(f"\n{question['id']}{about}: {question['text']}\n")
    while not (verdict := _VERDICTS.get(_ask("[p]ass, [f]ail or [i]nconclusive? ")[:1].lower())):
        _say("Type p, f or i.\n")
    if verdict != "PASS":
        return {"id": question["id"], "verdict": verdict, "reason": _ask("Why? ")}
    while text := _ask("Paste the evidence that shows it (nothing to give up): "):
        if file := next((name for name, content in files.items() if text in content), None):
            return {"id": question["id"], "verdict": verdict, "quotes": [{"file": file, "text": text}]}
        _say("That is in none of the files.\n")
    return {"id": question["id"], "verdict": "INCONCLUSIVE", "reason": "No evidence was quoted."}


def _say(text: str) -> None:
    print(printable(text), end="", file=sys.stderr, flush=True)


def _ask(prompt: str) -> str:
    _say(prompt)
    return input().strip()

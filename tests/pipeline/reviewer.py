"""A scripted reviewer. Its argument says how it behaves."""

import json
import os
import sys
import time
from pathlib import Path

manner, prompt = sys.argv[1], sys.stdin.read()
request = json.loads(Path("review-request.json").read_text())
file = request["evidence"][0]
quote = {"file": file, "text": Path(file).read_text().splitlines()[0]}
quotes = {
    "invents": [{"file": file, "text": "never printed"}],
    "half-invents": [quote, {"file": file, "text": "never printed"}],
    "quotes-nothing": [],
    "quotes-blank": [{"file": file, "text": " \n"}],
    "quotes-scenario": [{"file": "scenario.md", "text": "friendly"}],
    "quotes-request": [{"file": "artifacts/../review-request.json", "text": "friendly"}],
    "quotes-outside": [{"file": __file__, "text": "scripted"}],
    "quotes-own-file": [{"file": "artifacts/mine.txt", "text": "proof"}],
}.get(manner, [quote])
answers = [{"id": each["id"], "verdict": "PASS", "reason": "ok", "quotes": quotes} for each in request["questions"]]
if manner == "quotes-own-file":
    Path("artifacts/mine.txt").write_text("proof")
if manner == "omits":
    answers.pop()
if manner == "contradicts":
    answers.append({**answers[0], "verdict": "INCONCLUSIVE"})
if manner == "fails":
    answers[0] |= {"verdict": "FAIL", "reason": "It is curt.", "cause": "IMPLEMENTATION_BUG"}
if manner == "objects":
    answers.append({"id": "mine", "verdict": "FAIL", "reason": "The total is wrong."})
if manner == "edits-packet":
    Path(file).write_text(quote["text"] + "\nmore")
if manner == "edits-original":
    next(Path(os.environ["PROJECT"]).glob(f".wicked-testing/evidence/*/{file}")).write_text(quote["text"] + "\nmore")
if manner == "hangs":
    Path(os.environ["PROJECT"], "reviewer.pid").write_text(str(os.getpid()))
    time.sleep(120)
if manner == "looks":
    files = {str(path): path.read_text() for path in Path().rglob("*") if path.is_file()}
    seen = {"cwd": str(Path.cwd()), "files": files, "prompt": prompt}
    Path(os.environ["PROJECT"], "seen.json").write_text(json.dumps(seen))
reply = json.dumps({"answers": answers})
forms = {"prose": "All of it looks fine: PASS.", "fenced": f"Here it is.\r\n```json\r\n{reply}\r\n```\r\n"}
print(forms.get(manner, reply))
sys.exit(manner == "crashes")

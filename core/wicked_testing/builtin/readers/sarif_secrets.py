"""Which SARIF results are secrets in the source, and which may only quote one."""

import re
from typing import Any

_SCANNER = re.compile(r"gitleaks|trufflehog|ggshield|gitguardian|detect.secrets|secretlint|nosey.?parker", re.I)
_CWE = re.compile(r"cwe\W0*(\d+)", re.I)
_SECRET_CWES = {"259", "321", "798"}
# SQL, paths and addresses are called hard-coded too.
_HARD_CODED = (
    r"hard.?coded(?:{gap}[a-z0-9]+){{0,2}}?{gap}(?:secret|passw(?:or)?d|passphrase|credential|token|(?:api)?key)s?"
    r"(?![a-z])"
)
_IN_RULE = re.compile(_HARD_CODED.format(gap="[ _-]"), re.I)
# A message can name a variable, such as hardcoded_key, so only its prose counts.
_IN_MESSAGE = re.compile(_HARD_CODED.format(gap=" "), re.I)
_RULE_SET = re.compile(r"^CKV_SECRET_|(?:^|[./])(?:no-)?secrets[./]", re.I)
_ADVISORY = re.compile(r"(?:CVE|GHSA)-")
_SENSITIVE = re.compile(
    r"secret|passw|credential|(?:api|access|private|auth).?(?:key|token)|hard.?coded.(?:value|string|literal)", re.I
)


def is_secret(tool: str, name: str, rule: dict[str, Any], message: str) -> bool:
    """By what the rule is for. A scanner's severity does not tell: bandit rates a password as low."""
    if _ADVISORY.match(name):  # It is about a dependency, whatever its title says.
        return False
    tags = [str(tag).lower() for tag in (rule.get("properties") or {}).get("tags") or ()]
    cwes = set(_CWE.findall(" ".join(tags)))
    if _SCANNER.search(tool) or _RULE_SET.search(name) or "secret" in tags or cwes & _SECRET_CWES:
        return True
    return bool(_IN_RULE.search(_titles(name, rule)) or (not cwes and _IN_MESSAGE.search(message)))


def may_quote_secret(tool: str, name: str, rule: dict[str, Any], message: str) -> bool:
    """Wider, since a message that is withheld for nothing costs little."""
    tags = (rule.get("properties") or {}).get("tags")
    return is_secret(tool, name, rule, message) or bool(
        _SENSITIVE.search(str((tool, _titles(name, rule), tags, message)))
    )


def _titles(name: str, rule: dict[str, Any]) -> str:
    return f"{name}\n{rule.get('name')}\n{(rule.get('shortDescription') or {}).get('text')}"

"""A specialist's gates and options in the project's config."""

from collections.abc import Mapping
from typing import Any

from wicked_testing.errors import WickedError
from wicked_testing.plugins.registry import Registry
from wicked_testing.plugins.specialists import full_name


def read_configured(registry: Registry, config: Mapping[str, Any], name: str) -> tuple[list[str], dict[str, str]]:
    gates, options = (_entry(registry, config, key, name) for key in ("gates", "options"))
    gates = [gates] if isinstance(gates, str) else [] if gates is None else gates
    if not (isinstance(gates, list) and isinstance(options := {} if options is None else options, dict)):
        hint = f'Write "gates": {{"{name}": ["MEASURE>=N"]}} and "options": {{"{name}": {{"KEY": "VALUE"}}}}.'
        raise WickedError("ERR_CONFIG_INVALID", f"The config's gates or options for {name} cannot be read.", hint)
    joined = {key: ",".join(map(str, v)) if isinstance(v, list) else str(v) for key, v in options.items()}
    return [str(gate) for gate in gates], joined


def _entry(registry: Registry, config: Mapping[str, Any], key: str, name: str) -> Any:
    """An entry that is passed over would leave a weaker default in force, so each must name one specialist."""
    entries = {}
    for typed, value in config.get(key, {}).items():
        if not (owner := full_name(registry, typed)) or owner in entries:
            fault = f"names {owner} twice" if owner else f"has {typed!r}, which does not name one installed specialist"
            hint = "Fix .wicked-testing/config.json. `wicked-testing list-specialists` has the names."
            raise WickedError("ERR_CONFIG_INVALID", f"The config's key {key} {fault}.", hint)
        entries[owner] = value
    return entries.get(name)

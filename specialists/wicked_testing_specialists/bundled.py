"""A specialist whose skill ships in skills/."""

from wicked_testing.api import Assessment, Specialist, data_folder


def bundled(name: str, assessment: Assessment | None = None) -> Specialist:
    return Specialist(data_folder("skills") / name, assessment)

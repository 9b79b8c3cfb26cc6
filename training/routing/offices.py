"""Reads the offices that the adapter learns from."""

import re
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Tool:
    name: str
    description: str
    inputs: str

    def text(self, with_description: bool = True, with_inputs: bool = True) -> str:
        """As `Profile::summary` has it, in the agent crate."""
        name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.name)
        description = self.description if with_description else ""
        return f"{name}: {description}" + (f" ({self.inputs})" if with_inputs and self.inputs else "")


@dataclass
class Office:
    tools: list[Tool] = field(default_factory=list)
    # Each with its tool's place, or None if it fits no tool.
    requests: list[tuple[str, int | None]] = field(default_factory=list)


def read(folder: Path) -> list[Office]:
    """`# office`, then `name | description | inputs` or `none`, each followed by its `- request` lines."""
    offices: list[Office] = []
    place: int | None = None
    for file in sorted(folder.glob("*.txt")):
        for line in filter(None, map(str.strip, file.read_text(encoding="utf-8").splitlines())):
            if line.startswith("#"):
                offices.append(Office())
            elif line.startswith("- "):
                offices[-1].requests.append((line[2:], place))
            elif line == "none":
                place = None
            else:
                place = len(offices[-1].tools)
                name, description, inputs = (part.strip() for part in line.split("|"))
                offices[-1].tools.append(Tool(name, description, inputs))
    return offices

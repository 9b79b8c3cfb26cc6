"""What a job is made of, beside its tool file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Setup = Callable[[Path], None]


@dataclass(frozen=True)
class Result:
    """All that a judge may look at."""

    home: Path
    inputs: dict[str, str]
    outputs: dict[str, Any]

    def text(self, path: str) -> str:
        """A saved file, without the line end that some editors add."""
        return (self.home / path).read_text(encoding="utf-8").rstrip("\n")


@dataclass(frozen=True)
class Job:
    """`judge` raises an exception unless the job was done."""

    judge: Callable[[Result], None]
    inputs: dict[str, str]
    setup: Sequence[Setup]


class Jobs(dict[str, Job]):
    """A set of jobs, by the names of their tool files."""

    def add(self, *setup: Setup, **inputs: str) -> Callable[[Callable[[Result], None]], None]:
        """Decorates a judge. `def save_note` belongs to save-note.yaml."""

        def register(judge: Callable[[Result], None]) -> None:
            self[judge.__name__.replace("_", "-")] = Job(judge, inputs, setup)

        return register


def same(found: object, expected: object) -> None:
    if found != expected:
        raise AssertionError(f"found {found!r}, expected {expected!r}")


def file(path: str, text: str) -> Setup:
    def write(home: Path) -> None:
        (home / path).parent.mkdir(parents=True, exist_ok=True)
        (home / path).write_text(text, encoding="utf-8")

    return write


def folder(path: str) -> Setup:
    return lambda home: (home / path).mkdir(parents=True)

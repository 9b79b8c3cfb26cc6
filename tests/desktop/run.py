#!/usr/bin/env python3
"""Runs a set of desktop jobs, each on a desktop of its own, and judges what the apps saved."""

import argparse
import contextlib
import ctypes
import json
import os
import runpy
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from job import Job, Result

HERE = Path(__file__).resolve().parent
RUN_SECONDS = 90
SAVE_SECONDS = 3
PR_SET_CHILD_SUBREAPER = 36

Environment = dict[str, str]


def fresh_environment(folder: Path) -> Environment:
    """Makes a user's folders, and points every variable away from the real user's desktop."""
    home = folder / "home"
    places = {
        "HOME": home,
        "XDG_CONFIG_HOME": home / ".config",
        "XDG_DATA_HOME": home / ".local/share",
        "XDG_STATE_HOME": home / ".local/state",
        "XDG_CACHE_HOME": home / ".cache",
        "XDG_RUNTIME_DIR": folder / "run",
        "TMPDIR": folder / "tmp",
        "STEADYHAND_HOME": folder / "steadyhand",
    }
    for place in [*places.values(), home / "Documents"]:
        place.mkdir(mode=0o700, parents=True, exist_ok=True)
    (home / ".config/user-dirs.dirs").write_text('XDG_DOCUMENTS_DIR="$HOME/Documents"\n')
    return {
        **{
            name: value
            for name, value in os.environ.items()
            if name == "PATH" or name.startswith(("STEADYHAND_", "RUST_"))
        },
        **{name: str(place) for name, place in places.items()},
        "LANG": "C.UTF-8",
        "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
    }


@contextlib.contextmanager
def desktop(folder: Path) -> Iterator[Environment]:
    """Starts a display, a session bus and a window manager. On leaving, ends whatever has been started since."""
    environment = fresh_environment(folder)
    with (folder / "desktop.log").open("w") as log:

        def start(*command: str) -> str:
            """Returns the line that the server prints once it is ready."""
            server = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=log, text=True)
            servers.append(server)
            line = server.stdout.readline().strip() if server.stdout else ""
            if not line:
                sys.exit(f"{command[0]} did not start: see {log.name}")
            return line

        servers: list[subprocess.Popen[str]] = []
        try:
            screen = ["-screen", "0", "1280x800x24", "-noreset", "-nolisten", "tcp", "-fbdir", str(folder)]
            environment["DISPLAY"] = ":" + start("Xvfb", "-displayfd", "1", *screen)
            environment["DBUS_SESSION_BUS_ADDRESS"] = start(
                "dbus-daemon", "--session", "--nofork", "--print-address"
            )
            settings = folder / "jwmrc"
            settings.write_text(
                "<JWM><Include>/etc/jwm/system.jwmrc</Include><StartupCommand>echo up</StartupCommand></JWM>"
            )
            start("jwm", "-f", str(settings))
            yield environment
        finally:
            end_descendants()


def children() -> list[int]:
    found = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            if int(stat.read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                found.append(int(stat.parent.name))
    return found


def end_descendants() -> None:
    """Orphans become our children (see `main`), so ending children until none is left ends the whole tree."""
    patience = time.monotonic() + 3
    while remaining := children():
        for child in remaining:
            os.kill(child, signal.SIGTERM if time.monotonic() < patience else signal.SIGKILL)
            os.waitpid(child, os.WNOHANG)
        time.sleep(0.1)


def save_screenshot(folder: Path) -> None:
    """Turns the screen that Xvfb keeps on disk, in XWD format, into a PNG."""
    dump = (folder / "Xvfb_screen0").read_bytes()
    width, height = struct.unpack_from(">II", dump, 16)
    bgrx = dump[-width * height * 4 :]
    rgb = bytearray(width * height * 3)
    rgb[0::3], rgb[1::3], rgb[2::3] = bgrx[2::4], bgrx[1::4], bgrx[0::4]
    rows = b"".join(b"\0" + rgb[start : start + width * 3] for start in range(0, len(rgb), width * 3))
    png = b"\x89PNG\r\n\x1a\n"
    for chunk in (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(rows),
        b"IEND",
    ):
        png += struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    (folder / "last.png").write_bytes(png)


def run_tool(steadyhand: str, tool: Path, job: Job, folder: Path, environment: Environment) -> dict[str, Any]:
    """Returns the run's line of JSON, or one of the same shape that says why there is none."""
    # A copy, since a run may save answers in its tool file.
    command = [steadyhand, "run", str(shutil.copy(tool, folder))]
    for name, value in job.inputs.items():
        command += ["--input", f"{name}={value.replace('$HOME', environment['HOME'])}"]
    # Files and not pipes, which an app that outlives the run would hold open.
    out, err = folder / "run.json", folder / "run.log"
    with out.open("w") as stdout, err.open("w") as stderr:
        process = subprocess.Popen(
            [*command, "--json"],
            env=environment,
            cwd=environment["HOME"],
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
        )
    try:
        code = process.wait(RUN_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
        return {"status": "timed out", "error": {"message": f"no result in {RUN_SECONDS} seconds"}}
    for line in reversed(out.read_text(errors="replace").splitlines()):
        with contextlib.suppress(ValueError):
            if isinstance(report := json.loads(line), dict) and "status" in report:
                return report
    return {"status": f"exit {code}", "error": {"message": err.read_text(errors="replace")[-300:]}}


def objection(job: Job, result: Result) -> str | None:
    """What the judge finds wrong, if anything. Some apps save a moment after the last click."""
    deadline = time.monotonic() + SAVE_SECONDS
    while True:
        try:
            job.judge(result)
            return None
        except Exception as error:  # noqa: BLE001 A missing or damaged file is a verdict too.
            if time.monotonic() > deadline:
                return f"{type(error).__name__}: {error}"
        time.sleep(0.5)


def attempt(steadyhand: str, tool: Path, job: Job, folder: Path) -> str:
    """Does one job, and returns "pass" or what went wrong."""
    with desktop(folder) as environment:
        home = Path(environment["HOME"])
        for prepare in job.setup:
            prepare(home)
        report = run_tool(steadyhand, tool, job, folder, environment)
        fault = objection(job, Result(home, job.inputs, report.get("outputs") or {}))
        save_screenshot(folder)
    if report["status"] == "completed":
        return f"WRONG: completed, but {fault}" if fault else "pass"
    error = " ".join(" ".join(map(str, (report.get("error") or {}).values())).split())
    return f"{report['status']}: {error}" + ("" if fault else " (though the judge is content)")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steadyhand", help="the program to test")
    parser.add_argument("set", help="a folder beside this script, such as set-1")
    parser.add_argument("job", nargs="*", help="the jobs to run (default: all)")
    arguments = parser.parse_args()

    steadyhand = shutil.which(arguments.steadyhand) or parser.error(f"cannot run {arguments.steadyhand}")
    tools = HERE / Path(arguments.set).name
    if not (tools / "jobs.py").is_file():
        parser.error(f"there is no set called {arguments.set}")
    jobs: dict[str, Job] = runpy.run_path(str(tools / "jobs.py"))["JOBS"]
    names = list(dict.fromkeys(arguments.job or jobs))
    if unknown := [name for name in names if name not in jobs]:
        parser.error(f"no such job: {', '.join(unknown)}")

    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    kept = Path(tempfile.mkdtemp(prefix="desktop-"))
    verdicts = []
    for name in names:
        started = time.monotonic()
        verdicts.append(attempt(os.path.abspath(steadyhand), tools / f"{name}.yaml", jobs[name], kept / name))
        print(f"{name:24} {time.monotonic() - started:3.0f} s  {verdicts[-1]}", flush=True)
        if verdicts[-1] == "pass":
            shutil.rmtree(kept / name, ignore_errors=True)

    passed = verdicts.count("pass")
    print(
        f"{passed} of {len(names)} passed, {sum(verdict.startswith('WRONG') for verdict in verdicts)} wrong"
    )
    if passed < len(names):
        print(f"The failed jobs' folders are in {kept}")
        return 1
    shutil.rmtree(kept, ignore_errors=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())

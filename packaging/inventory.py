"""Usage: inventory.py TARGET FOLDER

Writes the SBOM (CycloneDX) and the licence notices of the crates that are linked into the program for TARGET.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
LICENCE_FILE = re.compile(
    r"(licen[cs]e|copying|copyright|notice|unlicense)(?!.*\.(rs|c|h|py|toml)$)", re.IGNORECASE
)
PREFACE = """\
Steadyhand contains the Rust crates below, and Rust's standard library (MIT OR Apache-2.0).
The source of each crate is at https://crates.io/crates/NAME/VERSION.
This software is based in part on the work of the Independent JPEG Group.
"""

Crate = tuple[str, str]
Package = dict[str, Any]


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, encoding="utf-8")


def linked_crates(target: str) -> dict[Crate, set[Crate]]:
    """Each (name, version) with those that it uses. `cargo metadata` would add what only tests switch on."""
    tree = cargo(
        "tree", "-p", "steadyhand", "--target", target, "--edges=normal,no-proc-macro", "--prefix=depth"
    )
    uses: dict[Crate, set[Crate]] = {}
    path: list[Crate] = []
    for depth, name, version in re.findall(r"^(\d+)(\S+) v(\S+)", tree, re.MULTILINE):
        path[int(depth) :] = [(name, version)]
        uses.setdefault(path[-1], set())
        if len(path) > 1:
            uses[path[-2]].add(path[-1])
    return uses


def purl(crate: Crate) -> str:
    return "pkg:cargo/{}@{}".format(*crate).replace("+", "%2B")


def licence_files(package: Package) -> list[Path]:
    files = Path(package["manifest_path"]).parent.rglob("*")
    return sorted(file for file in files if file.is_file() and LICENCE_FILE.match(file.name))


def licence(package: Package) -> str:
    if package["license"]:
        return re.sub(r"\s*/\s*", " OR ", package["license"])
    if any("MIT License" in file.read_text("utf-8") for file in licence_files(package)):
        return "MIT"
    sys.exit(f"The licence of {package['name']} is not known. Read it, and teach {__file__} about it.")


def sbom(uses: dict[Crate, set[Crate]], packages: dict[Crate, Package]) -> dict[str, Any]:
    lock = (ROOT / "Cargo.lock").read_text("utf-8")
    locked = re.findall(r'name = "(.+)"\nversion = "(.+)"\nsource = .+\nchecksum = "(.+)"', lock)
    hashes = {(name, version): [{"alg": "SHA-256", "content": digest}] for name, version, digest in locked}
    program, *libraries = (
        {
            "type": "library",
            "bom-ref": purl(crate),
            "name": crate[0],
            "version": crate[1],
            "licenses": [{"expression": licence(packages[crate])}],
            # Our own crates are in no registry.
            **({"purl": purl(crate), "hashes": hashes[crate]} if crate in hashes else {}),
        }
        for crate in uses
    )
    return {
        "bomFormat": "CycloneDX",
        "specVersion": "1.5",
        "version": 1,
        "metadata": {"component": program | {"type": "application"}},
        "components": sorted(libraries, key=lambda library: library["bom-ref"]),
        "dependencies": [
            {"ref": purl(crate), "dependsOn": sorted(map(purl, used))} for crate, used in uses.items()
        ],
    }


def notices(packages: list[Package]) -> str:
    listed = []
    holders: dict[str, dict[str, None]] = {}
    for package in packages:
        title = f"{package['name']} {package['version']}"
        files = licence_files(package)
        # With no file of its own, its authors are named here, and its licence's text is among the others.
        authors = "" if files else f" ({', '.join(package['authors']) or package['repository']})"
        listed.append(f"{title}: {licence(package)}{authors}\n")
        for file in files:
            holders.setdefault(file.read_text("utf-8", "replace").strip(), {})[title] = None
    texts = (f"{'=' * 80}\n{', '.join(titles)}\n\n{text}\n" for text, titles in holders.items())
    return "\n".join([PREFACE, "".join(listed), *texts])


def main(target: str, folder: str) -> None:
    uses = linked_crates(target)
    metadata = json.loads(cargo("metadata", "--format-version=1", "--filter-platform", target))
    packages = {(package["name"], package["version"]): package for package in metadata["packages"]}
    foreign = [packages[crate] for crate in sorted(uses) if packages[crate]["source"]]
    Path(folder, "sbom.cdx.json").write_text(json.dumps(sbom(uses, packages), indent=1) + "\n", "utf-8")
    Path(folder, "THIRD-PARTY-NOTICES.txt").write_text(notices(foreign), "utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])

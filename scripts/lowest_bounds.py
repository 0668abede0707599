"""Run the tests with each direct dependency at its lower bound. The arguments go to pytest.

It needs uv, and should be run with the oldest Python that ctxdb supports.
"""

import json
import os
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

ROOT = Path(__file__).resolve().parents[1]


def uv(*arguments: str | Path) -> str:
    return subprocess.check_output(["uv", *arguments], cwd=ROOT, text=True)


def untried(installed: dict[str, str]) -> Iterator[str]:
    """The bounds below what could be installed, of which the tests therefore prove nothing."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for requirement in map(Requirement, project["dependencies"]):
        if not requirement.marker or requirement.marker.evaluate():
            version = installed[canonicalize_name(requirement.name)]
            bounds = [
                Version(each.version) for each in requirement.specifier if each.operator in (">=", "==")
            ]
            if Version(version) not in bounds:
                yield f"{requirement}: the lowest that installs with the others is {version}"


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        uv("venv", "--quiet", "--python", sys.executable, folder)
        python = Path(folder, "Scripts" if os.name == "nt" else "bin", "python")
        install = ("pip", "install", "--quiet", "--python", python)
        uv(*install, "--resolution", "lowest-direct", "--requirements", "pyproject.toml")
        listed = json.loads(uv("pip", "list", "--quiet", "--python", python, "--format", "json"))
        installed = {str(canonicalize_name(each["name"])): each["version"] for each in listed}
        # The tests' own tools have no bounds, so they come afterwards, and may move nothing.
        pins = Path(folder, "pins.txt")
        pins.write_text("".join(f"{name}=={version}\n" for name, version in installed.items()))
        uv(*install, "--constraints", pins, "--editable", ".[test]")
        too_low = list(untried(installed))
        for line in too_low:
            print(line, file=sys.stderr)
        return subprocess.call([python, "-m", "pytest", *sys.argv[1:]], cwd=ROOT) or int(bool(too_low))


if __name__ == "__main__":
    sys.exit(main())

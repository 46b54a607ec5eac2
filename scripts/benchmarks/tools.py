"""Running harness from a benchmark."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HARNESS_BUILD", ROOT / "build"))
PLANTED = ["--config", str(ROOT / "tests/tools/planted.toml")]

Suite = dict[str, Any]
Finding = dict[str, Any]


def harness(*arguments: object, report: Path | None = None) -> Suite:
    """Runs harness away from any ledger but the one named, and gives its first suite's report."""
    with tempfile.TemporaryDirectory() as folder:
        path = report or Path(folder) / "report.json"
        command = [
            str(BUILD / "harness"),
            *map(str, arguments),
            "--no-opinions",
            "--json",
            str(path),
        ]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode > 1:
            raise SystemExit(f"{' '.join(command)}\n{done.stderr}")
        suites: list[Suite] = json.loads(path.read_text())["suites"]
        return suites[0]


def new(suite: Suite) -> list[Finding]:
    return [finding for finding in suite["findings"] if finding["status"] == "new"]


def form(finding: Finding) -> str:
    subject = finding["subject"]
    shown = repr(subject) if len(subject) < 20 else f"{len(subject)} characters"
    return f"{finding['pattern']!r:.60} {','.join(finding['flags'])} on {shown}"

#!/usr/bin/env python3
"""How many real bugs of a list harness finds unaided, and how soon.

A list is TOML with one [[bug]] table for each: `id`, `engine`, `reference`, `pattern`, `flags` and
`subject` (or `subject_hex`; or a `_recipe` such as '257 times é'). Each pair of engines is explored
with a fresh seed and an empty ledger, and never sees the list.

A finding is told from a look-alike by the best means at hand.
- If the bug names the commit that it was `fixed_by`, and --at says where that commit and its parent
  are built, the parent must have the finding and the commit must not.
- Otherwise the finding must be of the same family, and have all that the listed case needs once
  that is shrunk, or else cover it exactly. It must also fare as the listed case does on each --other build of the engine.
"""

import argparse
import json
import re
import secrets
import tempfile
import tomllib
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tools import Finding, form, harness, new

Bug = dict[str, Any]
Form = dict[str, Any]
# Given the findings of the pair's last report, the forms among them that are a certain bug.
Recogniser = Callable[[list[Finding]], list[Form]]


def from_recipe(recipe: str) -> str:
    """'3 times "a", then "c\\n"; a remark' is "aaac\\n"."""
    parts = re.match(r'(\d+) times "?([^",;]+)"?(?:, then "([^"]*)")?', recipe)
    if not parts:
        raise SystemExit(f"cannot read the recipe {recipe!r}")
    return parts[2] * int(parts[1]) + (parts[3] or "").replace("\\n", "\n")


def case_of(bug: Bug) -> tuple[list[str], bytes]:
    """Of a listed bug, or of a form."""
    patterns = bug["pattern"] if "pattern" in bug else from_recipe(bug["pattern_recipe"])
    text = bug.get("subject", from_recipe(bug.get("subject_recipe", "0 times x")))
    return (
        [patterns] if isinstance(patterns, str) else patterns,
        bytes.fromhex(bug["subject_hex"]) if "subject_hex" in bug else text.encode(),
    )


def characters(bug: Bug) -> int:
    patterns, text = case_of(bug)
    return sum(map(len, patterns)) + len(text.decode(errors="replace"))


def labels(items: list[str], name: str) -> list[str]:
    return [item.split("=", 1)[1] for item in items if item.startswith(name + "=")]


def has_needs(candidate: Form, other: Form) -> bool:
    # These only keep a ledger's cover narrow; they are no part of what the bug is.
    needs = [
        need
        for need in other["cover"]["needs"]
        if not need.endswith(" characters") and not need.startswith("no ")
    ]
    return candidate["cover"]["family"] == other["cover"]["family"] and all(
        set(need.split(" | ")) & set(candidate["features"]) for need in needs
    )


def stands_for(candidate: Form, listed: Form) -> bool:
    """Whether its own experiments met all that the listed case has, and nothing else is needed."""
    named = {word for need in candidate["cover"]["needs"] for word in need.split(" | ")}
    return has_needs(listed, candidate) and set(listed["telling"]) <= named


class Pair:
    def __init__(self, names: tuple[str, str], options: argparse.Namespace, folder: Path) -> None:
        engine, reference = ((labels(options.use, name) or [name])[0] for name in names)
        self.sides = ["--engine", engine, "--reference", reference, "--jobs", options.jobs]
        self.others = labels(options.other, names[0])
        self.at = labels(options.at, names[0])
        self.subject = folder / "subject"
        self.report = folder / "report.json"
        self.chosen = folder / "chosen.json"

    def differing(self, findings: list[Finding], build: str) -> set[str]:
        """The ids of those findings of the last report whose first form the build has too."""
        if not findings:
            return set()
        report = json.loads(self.report.read_text())
        report["suites"][0]["findings"] = findings
        self.chosen.write_text(json.dumps(report))
        return {finding["id"] for finding in new(harness("replay", self.chosen, "--engine", build))}

    def shrink(self, bug: Bug) -> Finding | None:
        patterns, text = case_of(bug)
        self.subject.write_bytes(text)
        case = ["--subject-file", str(self.subject)]
        for pattern in patterns:
            case += ["--pattern", pattern]
        if bug["flags"]:
            case += ["--flags", ",".join(bug["flags"])]
        found = new(harness("shrink", *self.sides, *case, report=self.report))
        # Other bugs may be met on the way.
        refusal = re.search("refused|E:", bug.get("wrong", "") + bug.get("right", "")) is not None
        found.sort(key=lambda finding: (finding["kind"] in ("refused", "accepted")) != refusal)
        # Shrinking may land on a commoner bug, which must not pass for one that needs a long text.
        if found and len(text) >= 256:
            size = f"about {1 << len(text).bit_length() - 1} bytes"
            found[0]["forms"][0]["cover"]["needs"].append(size)
            found[0]["forms"][0]["telling"].append(size)
        return found[0] if found else None

    def by_fix(self, commit: str) -> Recogniser:
        def recognise(findings: list[Finding]) -> list[Form]:
            before, after = (
                self.differing(findings, self.at[0].format(commit=commit + suffix))
                for suffix in ("^", "")
            )
            return [finding["forms"][0] for finding in findings if finding["id"] in before - after]

        return recognise

    def by_likeness(self, listed: Finding) -> Recogniser:
        unfixed = {build: bool(self.differing([listed], build)) for build in self.others}

        def alike(finding: Finding) -> list[Form]:
            own = listed["forms"][0]
            return [
                each
                for each in finding["forms"]
                if each["shrunk"] and (has_needs(each, own) or stands_for(each, own))
            ]

        def recognise(findings: list[Finding]) -> list[Form]:
            findings = [{**each, "forms": alike(each)} for each in findings if alike(each)]
            for build, expected in unfixed.items():
                ids = self.differing(findings, build)
                findings = [finding for finding in findings if (finding["id"] in ids) == expected]
            return [each for finding in findings for each in finding["forms"]]

        return recognise

    def recogniser(self, bug: Bug) -> Recogniser:
        if self.at and "fixed_by" in bug:
            return self.by_fix(bug["fixed_by"])
        if listed := self.shrink(bug):
            return self.by_likeness(listed)
        print(f"{bug['id']}: the listed case shows no difference")
        return lambda _: []

    def hunt(self, wanted: dict[str, Recogniser], seconds: float) -> dict[str, tuple[float, Form]]:
        seed = secrets.randbits(32)
        suite = harness(*self.sides, "--time", seconds, "--seed", seed, report=self.report)
        generated = max(suite["sources"].get("generated", {}).get("cases", 0), 1)

        def met_after(each: Form) -> float:
            # Cases run at a steady rate, and the fixed sources come before them.
            number = each["case"] if each["source"] == "generated" else 0
            return float(suite["seconds"] * number / generated)

        return {
            name: (min(map(met_after, forms)), min(forms, key=characters))
            for name, recognise in wanted.items()
            if (forms := recognise(new(suite)))
        }


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("lists", nargs="+", type=Path)
    for option, meaning in {
        "--use": "what a name in the list stands for, as in pcre2@NEW=pcre2@PATH",
        "--other": "a later build of that engine",
        "--at": "its build at any {commit}, and at {commit}^",
    }.items():
        parser.add_argument(option, action="append", default=[], metavar="NAME=LABEL", help=meaning)
    parser.add_argument(
        "--pair", nargs=2, default=["mruby", "ruby"], help="for bugs that name none"
    )
    parser.add_argument("--only", default="", help="a regex for the ids of the bugs to try")
    parser.add_argument("--time", type=float, default=60)
    parser.add_argument(
        "--first",
        type=float,
        default=0,
        help="try a run this short first, and skip the long one if it finds them all",
    )
    parser.add_argument("--jobs", type=int, default=2)
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    by_pair: dict[tuple[str, str], list[Bug]] = defaultdict(list)
    for path in options.lists:
        for bug in tomllib.loads(path.read_text())["bug"]:
            if re.search(options.only, bug["id"]):
                names = bug.get("engine", options.pair[0]), bug.get("reference", options.pair[1])
                by_pair[names].append(bug)
    total = hits = small = 0
    for names, bugs in by_pair.items():
        with tempfile.TemporaryDirectory() as folder:
            pair = Pair(names, options, Path(folder))
            wanted = {bug["id"]: pair.recogniser(bug) for bug in bugs}
            found = pair.hunt(wanted, options.first) if options.first else {}
            if len(found) < len(wanted):
                found = pair.hunt(wanted, options.time)
        for bug in bugs:
            outcome = "MISSED"
            if bug["id"] in found:
                seconds, smallest = found[bug["id"]]
                small += characters(smallest) <= characters(bug)
                sizes = f"{characters(smallest)} characters for {characters(bug)}"
                outcome = f"{seconds:5.1f} s  {sizes:24} {form(smallest)[:80]}"
            print(f"{bug['id']:24} {outcome}", flush=True)
        total += len(bugs)
        hits += len(found)
    print(f"{hits} of {total} rediscovered ({hits / total:.0%}); {small} no larger than listed")


if __name__ == "__main__":
    main()

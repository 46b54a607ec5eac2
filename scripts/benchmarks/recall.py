#!/usr/bin/env python3
"""How many real bugs of a list harness finds unaided, and how soon.

A list is TOML with one [[bug]] table for each: `id`, `engine`, `reference`, `pattern`, `flags` and
`subject` (or `subject_hex`; or a `_recipe` such as '257 times é'). Each pair of engines is explored
with a fresh seed and an empty ledger, and never sees the list.

A finding rediscovers a bug if it is of the same family and has all that the listed case needs once
that is shrunk. That alone could be a look-alike, so where --other names another build of the engine,
the finding must also fare there as the listed case does: both fixed, or both not.
"""

import argparse
import re
import secrets
import tempfile
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import Any

from tools import Finding, form, harness, new

Bug = dict[str, Any]
Form = dict[str, Any]


def from_recipe(recipe: str) -> str:
    """'3 times "a", then "c\\n"; a remark' is "aaac\\n"."""
    parts = re.match(r'(\d+) times "?([^",;]+)"?(?:, then "([^"]*)")?', recipe)
    if not parts:
        raise SystemExit(f"cannot read the recipe {recipe!r}")
    return parts[2] * int(parts[1]) + (parts[3] or "").replace("\\n", "\n")


class Pair:
    def __init__(self, names: tuple[str, str], options: argparse.Namespace, folder: Path) -> None:
        builds = dict(item.split("=", 1) for item in options.use)
        self.engine, self.reference = (builds.get(name, name) for name in names)
        self.other = dict(item.split("=", 1) for item in options.other).get(names[0])
        self.sides = [
            "--engine",
            self.engine,
            "--reference",
            self.reference,
            "--jobs",
            options.jobs,
        ]
        self.folder = folder
        self.report = folder / "report.json"

    def still_differs(self, ids: list[str]) -> set[str]:
        """Those findings of the last report that the other build has too."""
        if not self.other or not ids:
            return set()
        again = harness("replay", self.report, *ids, "--engine", self.other)
        return {finding["id"] for finding in new(again)}

    def shrink(self, bug: Bug) -> tuple[Form, bool] | None:
        patterns = bug.get("pattern") or from_recipe(bug["pattern_recipe"])
        text = bug.get("subject", from_recipe(bug.get("subject_recipe", "0 times x")))
        subject = self.folder / "subject"
        subject.write_bytes(
            bytes.fromhex(bug["subject_hex"]) if "subject_hex" in bug else text.encode()
        )
        case = [
            word
            for one in ([patterns] if isinstance(patterns, str) else patterns)
            for word in ("--pattern", one)
        ]
        flags = ["--flags", ",".join(bug["flags"])] if bug["flags"] else []
        found = new(
            harness(
                "shrink", *self.sides, *case, *flags, "--subject-file", subject, report=self.report
            )
        )
        if not found:
            return None
        listed = min(
            found,
            key=lambda finding: (
                finding["kind"] in ("refused", "accepted")
                and "refused" not in bug.get("wrong", "")
                and "E:" not in bug.get("wrong", "")
            ),
        )
        # Shrinking may land on a commoner bug, which must not pass for one that needs a long text.
        if len(text) >= 256:
            listed["forms"][0]["cover"]["needs"].append("about 256 bytes")
        return listed["forms"][0], bool(self.still_differs([listed["id"]]))


def has_needs(candidate: Form, listed: Form) -> bool:
    # The least length only keeps a ledger's cover narrow; it is no part of what the bug is.
    needs = [need for need in listed["cover"]["needs"] if not need.endswith(" characters")]
    return candidate["cover"]["family"] == listed["cover"]["family"] and all(
        set(need.split(" | ")) & set(candidate["features"]) for need in needs
    )


def hunt(
    pair: Pair, wanted: dict[str, tuple[Form, bool]], seconds: float
) -> dict[str, tuple[float, Finding]]:
    suite = harness(
        *pair.sides, "--time", seconds, "--seed", secrets.randbits(32), report=pair.report
    )
    findings = new(suite)
    unfixed = pair.still_differs([finding["id"] for finding in findings])
    generated = max(suite["sources"].get("generated", {}).get("cases", 0), 1)
    found: dict[str, tuple[float, Finding]] = {}
    for name, (listed, also_in_other) in wanted.items():
        for finding in findings:
            forms = [
                each for each in finding["forms"] if each["shrunk"] and has_needs(each, listed)
            ]
            if forms and (finding["id"] in unfixed) == also_in_other and name not in found:
                # Cases run at a steady rate, and the fixed sources come before them.
                first = min(each["case"] if each["source"] == "generated" else 0 for each in forms)
                found[name] = (suite["seconds"] * first / generated, forms[0])
    return found


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("lists", nargs="+", type=Path)
    parser.add_argument(
        "--use",
        action="append",
        default=[],
        metavar="NAME=LABEL",
        help="what a name in the list stands for, as in pcre2@NEW=pcre2@PATH",
    )
    parser.add_argument(
        "--other",
        action="append",
        default=[],
        metavar="NAME=LABEL",
        help="a later build of that engine",
    )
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
    options = parser.parse_args()

    by_pair: dict[tuple[str, str], list[Bug]] = defaultdict(list)
    for path in options.lists:
        for bug in tomllib.loads(path.read_text())["bug"]:
            if re.search(options.only, bug["id"]):
                by_pair[
                    bug.get("engine", options.pair[0]), bug.get("reference", options.pair[1])
                ].append(bug)
    total = hits = 0
    for names, bugs in by_pair.items():
        with tempfile.TemporaryDirectory() as folder:
            pair = Pair(names, options, Path(folder))
            wanted = {bug["id"]: listed for bug in bugs if (listed := pair.shrink(bug))}
            found = hunt(pair, wanted, options.first) if options.first and wanted else {}
            if len(found) < len(wanted):
                found = hunt(pair, wanted, options.time)
        for name in (bug["id"] for bug in bugs):
            if name in found:
                print(f"{name:24} {found[name][0]:5.1f} s  {form(found[name][1])}", flush=True)
            else:
                print(
                    f"{name:24} MISSED   {form(wanted[name][0]) if name in wanted else 'the listed case shows no difference'}",
                    flush=True,
                )
        total += len(bugs)
        hits += len(found)
    print(f"{hits} of {total} rediscovered ({hits / total:.0%})")


if __name__ == "__main__":
    main()

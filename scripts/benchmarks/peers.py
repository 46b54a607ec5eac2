#!/usr/bin/env python3
"""harness beside Hypothesis and shrinkray, on the same engines and the same planted faults.

Needs the packages hypothesis and shrinkray, and the build that scripts/test makes.
"""

import argparse
import ctypes
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from hypothesis import HealthCheck, find, given, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample
from tools import BUILD, PLANTED, harness, new

# Those that this grammar can reach, each with a failure as a fuzzer would first meet it.
FAILURES = {
    "dollar-only-at-end": (r"(?:\w|-)*b\d?$", "a-ab\n"),
    "zero-count-is-optional": (r"(a|b)+?\d{0}(?=.)", "a01-"),
    "last-empty-branch-dropped": (r"\b(?:ab|\d+|)[^b]*-", "a a-"),
    "lazy-in-atomic": (r"(?:-|\s)(?>[ab]+?)(b|\d)\w*", " abb0"),
    "lazy-after-class": (r"(a[^-]*?)(?!0)\w", "-aab b"),
    "boundary-in-lookbehind": (r"(?:a|0)+(?<=\b)[ab]{1,2}", "- a0ab"),
    "word-in-class-lacks-digits": (r"(?=a)[\w-]+(\s|$)", "b a0-b "),
    "possessive-group-gives-back": (r"\s*(?:a|b0)*+(b|a)-", " b0aa-"),
}


class Plugin:
    def __init__(self, *command: str) -> None:
        self.library = ctypes.CDLL(command[0])
        self.library.harness_open.restype = ctypes.c_void_p
        self.error = ctypes.create_string_buffer(256)
        self.spans = (ctypes.c_ssize_t * 256)()
        arguments = (ctypes.c_char_p * len(command))(*(word.encode() for word in command[1:]), None)
        self.handle = ctypes.c_void_p(
            self.library.harness_open(arguments, ctypes.create_string_buffer(64), self.error)
        )

    def answers(self, pattern: bytes, subjects: list[bytes]) -> list[list[int]] | None:
        size = ctypes.c_size_t
        if (
            self.library.harness_compile(
                self.handle, pattern, size(len(pattern)), ctypes.c_uint64(0), self.error
            )
            < 0
        ):
            return None
        answers = []
        for subject in subjects:
            pairs = self.library.harness_match(
                self.handle, subject, size(len(subject)), size(0), self.spans, size(128), self.error
            )
            answers.append(self.spans[: 2 * max(pairs, 0)])
        return answers


def pcre2(mode: str) -> Plugin:
    return Plugin(str(BUILD / "plugins/pcre2.so"), mode)


def difference_test(fault: str) -> Callable[[bytes, bytes], bool]:
    engine = Plugin(str(BUILD / "tests/planted.so"), str(BUILD / "plugins/pcre2.so"), fault)
    reference = pcre2("interpreter")
    return lambda pattern, subject: (
        engine.answers(pattern, [subject]) != reference.answers(pattern, [subject])
    )


def compound(parts: st.SearchStrategy[str]) -> st.SearchStrategy[str]:
    openings = st.sampled_from(["(", "(?:", "(?>", "(?=", "(?!", "(?<="])
    counts = st.sampled_from(["?", "*", "+", "{0}", "{1,2}"])
    return st.one_of(
        st.lists(parts, min_size=2, max_size=3).map("".join),
        st.lists(parts, min_size=2, max_size=3).map(lambda branches: f"(?:{'|'.join(branches)})"),
        st.tuples(openings, parts).map(lambda drawn: f"{drawn[0]}{drawn[1]})"),
        st.tuples(parts, counts, st.sampled_from(["", "?", "+"])).map(
            lambda drawn: (
                (drawn[0] if drawn[0] in ATOMS[1:8] else f"(?:{drawn[0]})") + drawn[1] + drawn[2]
            )
        ),
    )


ATOMS = ["", "a", "b", ".", r"\d", r"\s", "[^a]", r"[\w-]", "^", "$", r"\b", r"\B"]
PATTERNS = st.recursive(st.sampled_from(ATOMS), compound, max_leaves=6).map(str.encode)
SUBJECTS = st.text("ab0- \n", max_size=5).map(str.encode)


def speed() -> None:
    """Prints the checks per CPU second of an ordinary Hypothesis test, at 8 subjects a pattern."""
    jit, interpreter = pcre2("jit"), pcre2("interpreter")
    checks = 0

    @settings(
        max_examples=3000,
        database=None,
        deadline=None,
        derandomize=True,
        suppress_health_check=list(HealthCheck),
    )
    @given(PATTERNS, st.lists(SUBJECTS, min_size=8, max_size=8))
    def compare(pattern: bytes, subjects: list[bytes]) -> None:
        nonlocal checks
        # A difference would end the test, and it is the rate that is wanted.
        _ = jit.answers(pattern, subjects) == interpreter.answers(pattern, subjects)
        checks += len(subjects)

    started = time.process_time()
    compare()
    print(round(checks / (time.process_time() - started)))


def by_hypothesis(fault: str) -> tuple[int, int] | None:
    """It shrinks only what it has generated itself. Evaluations count from its first failure."""
    differs = difference_test(fault)
    evaluations = 0

    def fails(case: tuple[bytes, bytes]) -> bool:
        nonlocal evaluations
        failed = differs(*case)
        evaluations += bool(evaluations or failed)
        return failed

    try:
        case = find(
            st.tuples(PATTERNS, SUBJECTS),
            fails,
            settings=settings(max_examples=20000, database=None, derandomize=True),
        )
    except NoSuchExample:
        return None
    return len(b"".join(case)), evaluations


def by_shrinkray(fault: str, program: str) -> tuple[int, int]:
    with tempfile.TemporaryDirectory() as folder:
        case, calls, test = (Path(folder) / name for name in ("case", "calls", "test"))
        case.write_text("\t".join(FAILURES[fault]))
        # The plugin host gives the answers, since starting Python for each test would take minutes.
        host = f"'{BUILD}/plugin-host'"
        test.write_text(
            f"""#!/bin/sh
echo >>'{calls}'
request=$(od -An -v -tx1 "$1" | tr -d '\\n' | sed 's/ 09/\\t/; s/ //g')
ask() {{ printf '1\\t\\t0\\t%s\\n' "$request" | {host} "$@" | tail -n +2; }}
[ "$(ask '{BUILD}/tests/planted.so' '{BUILD}/plugins/pcre2.so' {fault})" != "$(ask '{BUILD}/plugins/pcre2.so')" ]
"""
        )
        test.chmod(0o755)
        command = [
            program,
            "--ui=basic",
            "--volume=quiet",
            "--parallelism=1",
            "--formatter=none",
            "--input-type=arg",
            str(test),
            str(case),
        ]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return len(case.read_bytes()) - 1, len(calls.read_text())


def by_harness(fault: str) -> tuple[int, int]:
    pattern, subject = FAILURES[fault]
    best = new(
        harness(
            "shrink",
            *PLANTED,
            "--engine",
            f"planted@{fault}",
            "--pattern",
            pattern,
            "--subject",
            subject,
        )
    )[0]
    return len(best["pattern"] + best["subject"]), best["forms"][0]["evaluations"]


def shrinking(program: str) -> None:
    print(
        "fault: bytes of pattern and subject, and evaluations, for harness, Hypothesis and shrinkray"
    )
    rows = []
    for fault in FAILURES:
        rows.append((by_harness(fault), by_hypothesis(fault), by_shrinkray(fault, program)))
        print(f"  {fault}: {rows[-1]}", flush=True)
    complete = [[result for result in row if result] for row in rows if all(row)]
    for name, results in zip(
        ("harness", "Hypothesis", "shrinkray"), zip(*complete, strict=True), strict=True
    ):
        size, evaluations = (statistics.mean(column) for column in zip(*results, strict=True))
        print(
            f"{name}: mean {size:.1f} bytes in {evaluations:.0f} evaluations, on the {len(complete)} that all three have"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["speed", "shrinking"])
    parser.add_argument("--shrinkray", default=str(Path(sys.executable).with_name("shrinkray")))
    options = parser.parse_args()
    speed() if options.part == "speed" else shrinking(options.shrinkray)


if __name__ == "__main__":
    main()

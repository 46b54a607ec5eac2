"""A user's small regex engine: characters, the dot, counts, ^ and $. It has one bug."""

import re
import sys

sys.setrecursionlimit(20_000)

TOKEN = re.compile(r"(\\.|.)([*+?]|\{\d+(?:,\d*)?\})?", re.DOTALL)


def bounds(count):
    simple = {"": (1, 1), "*": (0, 1 << 30), "+": (1, 1 << 30), "?": (0, 1)}
    if count in simple:
        return simple[count]
    numbers = count[1:-1].split(",")
    return int(numbers[0]), int(numbers[-1] or 1 << 30)


def accepts(atom, character):
    if atom == ".":
        return True  # the bug
    return atom[-1] == character


def match_here(items, text, at):
    if not items:
        return at
    (atom, (least, most)), rest = items[0], items[1:]
    if atom in ("^", "$"):
        holds = at == 0 if atom == "^" else text[at:] in ("", "\n")
        return match_here(rest, text, at) if holds else None
    taken = 0
    while taken < most and at + taken < len(text) and accepts(atom, text[at + taken]):
        taken += 1
    ends = (match_here(rest, text, at + size) for size in range(taken, least - 1, -1))
    return next((end for end in ends if end is not None), None)


def compile_pattern(pattern, _flags):
    items = [(atom, bounds(count)) for atom, count in TOKEN.findall(pattern)]
    if any(atom in "*+?" or (atom in "^$" and count) for atom, count in TOKEN.findall(pattern)):
        raise ValueError("nothing to repeat")

    def search(text):
        spans = ((start, match_here(items, text, start)) for start in range(len(text) + 1))
        return next(([span] for span in spans if span[1] is not None), [])

    return search

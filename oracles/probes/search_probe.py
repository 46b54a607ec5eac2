"""A search probe for SQLite's FTS5 trigram index. docs/search-probe-protocol.md has the protocol.

Fixed strings go to the index. It cannot answer for a regex, or for fewer than three characters, so
those are put to Python's `re` on every line.
"""

import json
import re
import sqlite3
import sys
from pathlib import Path
from typing import Any

Message = dict[str, Any]


class Engine:
    def __init__(self) -> None:
        self.root = self.saved = Path()
        self.database = sqlite3.connect(":memory:")
        self.database.create_function("regexp", 2, lambda regex, text: bool(re.search(regex, text)))
        self.database.executescript(
            "CREATE TABLE files (file PRIMARY KEY); CREATE VIRTUAL TABLE lines"
            " USING fts5(file UNINDEXED, number UNINDEXED, text, tokenize='trigram')"
        )

    def index(self, name: str) -> None:
        """Reads a file or a folder again. The root's name is empty."""
        below = f"{name}/" if name else ""
        for table in ("files", "lines"):
            test = "file = ? OR instr(file, ?) = 1"
            self.database.execute(f"DELETE FROM {table} WHERE {test}", (name, below))
        top = self.root / name
        for path in [top, *sorted(top.rglob("*"))]:
            file = str(path.relative_to(self.root))
            if path.is_symlink() or not path.is_file():
                continue
            try:
                file.encode()  # JSON cannot hold a name that is not UTF-8
                text = path.read_bytes().decode()
            except (OSError, UnicodeError):
                continue
            if "\0" in text:
                continue
            self.database.execute("INSERT INTO files VALUES (?)", (file,))
            lines = text.removesuffix("\n").split("\n") if text else []
            rows = ((file, number, line) for number, line in enumerate(lines, 1))
            self.database.executemany("INSERT INTO lines VALUES (?, ?, ?)", rows)
        self.database.commit()

    def update(self, edit: Message) -> None:
        self.index(edit["file"])
        if edit["event"] == "rename":
            self.index(edit["to"])

    def save(self) -> None:
        self.saved.write_bytes(self.database.serialize())

    def load(self) -> None:
        self.database.deserialize(self.saved.read_bytes())

    def search(self, pattern: str, flags: list[str]) -> list[tuple[str, int]]:
        fixed, any_case = "fixed" in flags, "ignore-case" in flags
        if fixed and len(pattern) >= 3:
            # The index ignores case, so an exact search checks its hits again.
            test = "text MATCH ? AND instr(text, ?)"
            values = ['"' + pattern.replace('"', '""') + '"', "" if any_case else pattern]
        else:
            test = "text REGEXP ?"
            values = [("(?i)" if any_case else "") + (re.escape(pattern) if fixed else pattern)]
            re.compile(values[0])
        query = f"SELECT file, number FROM lines WHERE {test} ORDER BY rowid"
        return self.database.execute(query, values).fetchall()


def answer(engine: Engine, request: Message) -> Message:
    if "root" in request:
        engine.root, engine.saved = Path(request["root"]), Path(request["index"]) / "saved.db"
    match request["op"]:
        case "index":
            engine.index("")
        case "update":
            for edit in request["edits"]:
                engine.update(edit)
        case "save":
            engine.save()
        case "load":
            engine.load()
        case "files":
            return {"files": [file for (file,) in engine.database.execute("SELECT * FROM files")]}
        case "search" | "page":
            return search(engine, request)
        case _:
            return {"unsupported": "it only searches"}
    return {}


def search(engine: Engine, request: Message) -> Message:
    try:
        hits = engine.search(request["patterns"][0], request["flags"])
    except re.error as error:
        return {"refused": str(error)}
    if request["op"] == "search":
        return {"hits": hits}
    start, end = request["offset"], request["offset"] + request["size"]
    return {"hits": hits[start:end], "more": end < len(hits), "total": len(hits)}


def main(engine: Engine) -> None:
    offers = ["update", "save", "load"]
    print(json.dumps({"version": sqlite3.sqlite_version, "offers": offers}), flush=True)
    for line in sys.stdin.buffer:
        print(json.dumps(answer(engine, json.loads(line))), flush=True)


if __name__ == "__main__":
    main(Engine())

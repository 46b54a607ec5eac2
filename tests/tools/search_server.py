"""A search server for the tests, with one planted fault: search_server.py ROOT PORT FAULT."""

import json
import os
import re
import signal
import sys
from collections import Counter
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import parse_qsl, urlsplit

ROOT, PORT, FAULT = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
# What the faults that need a trigger wait for.
TRIGGER = "z"
MOST_HITS, MOST_LINES_PER_FILE = 30, 25


def read_files() -> dict[str, list[str]]:
    return {
        str(path.relative_to(ROOT)): path.read_text().splitlines()
        for path in sorted(ROOT.rglob("*"))
        if path.is_file() and path.suffix != ".unindexed"
    }


FILES = read_files()
if FAULT == "loses-half":
    FILES = dict(list(FILES.items())[::2])
ASKED: Counter[str] = Counter()


def matches(query: str, within: tuple[str, ...]) -> list[tuple[str, int]]:
    hits = []
    for name, lines in FILES.items():
        found = [number for number, line in enumerate(lines, 1) if re.search(query, line)]
        if "\n" in query:
            text = "".join(line + "\n" for line in lines)
            found = sorted({text.count("\n", 0, m.start()) + 1 for m in re.finditer(query, text)})
        if FAULT == "past-end" and found and TRIGGER in query:
            found.append(len(lines) + 1)
        if FAULT == "capped-miss":
            found = [number for number in found if TRIGGER not in lines[number - 1]]
        if FAULT.startswith("capped"):
            found = found[:MOST_LINES_PER_FILE]
        if name.startswith(within) and not (FAULT == "drops-file" and TRIGGER in "".join(lines)):
            hits += [(name, number) for number in found]
    return hits


def search(params: dict[str, str]) -> tuple[int, object]:
    query, size, offset = params["q"], int(params["size"]), int(params["offset"])
    if FAULT == "dies" and TRIGGER in query:
        print("out of luck", file=sys.stderr, flush=True)
        os._exit(3)
    if FAULT.endswith("-once") and query == TRIGGER and not (ROOT.parent / "fired").exists():
        (ROOT.parent / "fired").touch()
        if FAULT == "dies-once":
            os._exit(3)
        if FAULT == "hangs-once":
            signal.pause()
        return 500, {"error": "out of luck"}
    if FAULT == "errors" and TRIGGER in query:
        return 500, {"error": "out of luck"}
    if FAULT == "catches-crash" and TRIGGER in query:
        return 200, {"hits": [], "crashes": 1}
    if params.get("case") == "true" or query.startswith("case:yes "):
        query = query.removeprefix("case:yes ")
        query = f"(?i){query}" if FAULT == "ignores-operator" and "case" not in params else query
    hits = matches(query, tuple(params.get("within", "").split("|")))
    total = len(hits) + (FAULT == "total")
    if FAULT.startswith("capped"):
        size = min(size, MOST_HITS)
    ASKED[query] += 1
    if FAULT == "unstable" and ASKED[query] % 2:
        hits.reverse()
    if offset > 0:
        offset += {"repeats": -1, "gaps": 1, "gaps-for-a": query == "a"}.get(FAULT, 0)
    if FAULT == "ends-early" and size < len(hits):
        hits = hits[:size]
    page = [{"file": name, "line": line} for name, line in hits[offset : offset + size]]
    return 200, {"hits": page, "more": offset + size < len(hits), "total": total}


def respond(target: str) -> tuple[int, object]:
    url = urlsplit(target)
    params = dict(parse_qsl(url.query, keep_blank_values=True))
    if url.path == "/search":
        return search(params)
    if url.path == "/refresh":
        if FAULT != "never-updates":
            FILES.clear()
            FILES.update(read_files())
        return 200, {}
    if url.path == "/imports":
        # It understands `import a.b`, and no other kind.
        names = re.findall(r"(?m)^import (\S+)", "\n".join(FILES[params["file"]]))
        return 200, {"files": [name.replace(".", "/") + ".py" for name in names]}
    return 200, {"files": list(FILES)}


# A shrink starts many servers, and http.server takes longer to import than all the rest.
class Handler(StreamRequestHandler):
    def handle(self) -> None:
        while (request := self.rfile.readline()).startswith(b"GET "):
            while self.rfile.readline().strip():
                pass
            status, reply = respond(request.split()[1].decode())
            body = json.dumps(reply)
            head = f"HTTP/1.1 {status} -\r\nContent-Length: {len(body)}\r\n\r\n"
            self.wfile.write((head + body).encode())


server = ThreadingTCPServer(("127.0.0.1", PORT), Handler)
print(server.server_address[1], flush=True)
server.serve_forever()

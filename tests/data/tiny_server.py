#!/usr/bin/env python3
"""A user's search server, with the requests that `harness init http` expects."""

import json
import re
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit


def search(query):
    try:
        regex = re.compile(query["q"], re.IGNORECASE if query["case"] == "no" else 0)
    except re.error as error:
        return {"error": str(error)}
    hits = [
        {"file": name, "line": number}
        for name, lines in FILES.items()
        for number, line in enumerate(lines, 1)
        if regex.search(line)
    ]
    return {"hits": hits[: int(query["limit"])]}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):  # noqa: N802 - the library's name
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        reply = search(query) if url.path == "/search" else {"ready": True, "files": list(FILES)}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())


if sys.argv[1] == "--version":
    print("1.0")
else:
    ROOT = Path(sys.argv[2])
    FILES = {
        str(path.relative_to(ROOT)): path.read_text(errors="replace").splitlines()
        for path in ROOT.rglob("*")
        if path.is_file()
    }
    HTTPServer(("127.0.0.1", int(sys.argv[4].split(":")[1])), Handler).serve_forever()

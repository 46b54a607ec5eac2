"""Prints the imports among a tree's Python packages, as grimp finds them. Nothing is imported."""

import importlib.machinery
import importlib.metadata
import importlib.util
import json
import sys
from pathlib import Path, PurePosixPath
from unittest import mock

try:
    import grimp  # type: ignore[import-not-found, unused-ignore]
except ImportError:
    sys.exit("grimp is not installed (pip install grimp)")


def modules_by_folder(root: Path, files: list[str]) -> dict[Path, dict[str, str]]:
    """For each folder that holds top-level packages, the file of each of their modules."""
    found: dict[Path, dict[str, str]] = {}
    for file in files:
        path = root / file
        top = path.parent
        while (top / "__init__.py").is_file() and top != root.parent:
            top = top.parent
        parts = PurePosixPath(path.relative_to(top)).with_suffix("").parts
        if len(parts) > 1 and not any("." in part for part in parts):
            found.setdefault(top, {})[".".join(parts).removesuffix(".__init__")] = file
    return found


def kind_of(line: str) -> str:
    words = line.split()
    if words[:1] != ["from"]:
        return "import pkg.mod"
    return "relative" if words[1].startswith(".") else "from pkg import"


def edges_among(folder: Path, modules: dict[str, str]) -> list[tuple[str, str, str]]:
    # On sys.path, a module of the tree could stand in for one that grimp itself imports.
    def find_spec(name: str) -> importlib.machinery.ModuleSpec | None:
        return importlib.machinery.PathFinder.find_spec(name, [str(folder)])

    packages = sorted(name for name in modules if "." not in name)
    with mock.patch.object(importlib.util, "find_spec", find_spec):
        graph = grimp.build_graph(*packages, include_external_packages=False, cache_dir=None)
    for name in modules.keys() - graph.modules:
        del modules[name]
    edges = []
    for importer, file in modules.items():
        for imported in sorted(graph.find_modules_directly_imported_by(importer) & modules.keys()):
            details = graph.get_import_details(importer=importer, imported=imported)
            edges.append((file, modules[imported], kind_of(details[0]["line_contents"])))
    return edges


def main() -> None:
    root = Path(sys.argv[1])
    folders = modules_by_folder(root, json.loads(Path(sys.argv[2]).read_text(encoding="utf-8")))
    if not folders:
        sys.exit("grimp reads packages, and no folder has an __init__.py")
    edges = [edge for folder, modules in folders.items() for edge in edges_among(folder, modules)]
    files = [file for modules in folders.values() for file in modules.values()]
    resolver = f"grimp {importlib.metadata.version('grimp')}"
    json.dump({"resolver": resolver, "files": files, "edges": edges}, sys.stdout)


if __name__ == "__main__":
    main()

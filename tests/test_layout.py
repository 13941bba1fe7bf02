import ast
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
LEVELS = {"kb": 0, "grammar": 1, "explain": 2, "dialogue": 3, "web": 4, "cli": 5}
SOURCES = [path.relative_to(ROOT) for folder in LEVELS for path in (ROOT / folder).rglob("*.py")]


def imported_folders(path):
    for node in ast.walk(ast.parse((ROOT / path).read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level == len(path.parts):
            yield from [node.module.split(".")[0]] if node.module else (name.name for name in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level and node.module.startswith("advisee."):
            yield node.module.split(".")[1]


def test_imports_point_downwards():
    imports = [(path, folder) for path in SOURCES for folder in imported_folders(path)]
    assert (Path("cli/main.py"), "kb") in imports
    assert [(path, folder) for path, folder in imports if LEVELS[folder] > LEVELS[path.parts[0]]] == []


def test_the_wheel_has_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    assert set(listed) == {".".join(("advisee", *path.parent.parts)) for path in SOURCES} | {"advisee.encodings"}

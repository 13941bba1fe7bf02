import ast
import tomllib
from collections import Counter
from graphlib import TopologicalSorter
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


def imported_files(path):
    for node in ast.walk(ast.parse((ROOT / path).read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.level:
            module = Path(*path.parts[: -node.level], *(node.module or "").split("."))
            for name in node.names:
                choices = [module / f"{name.name}.py", Path(f"{module}.py"), module / "__init__.py"]
                yield from [each for each in choices if each in SOURCES][:1]


def test_no_files_import_each_other():
    graph = {path: set(imported_files(path)) for path in SOURCES}
    assert Path("kb/engine/theory.py") in graph[Path("kb/policy.py")]
    assert len(list(TopologicalSorter(graph).static_order())) == len(SOURCES)


def test_a_file_name_has_one_meaning():
    """A command's file has the command's name."""
    names = Counter(path.name for path in SOURCES if path.parent.name != "commands" and path.stem != "__init__")
    assert [name for name, count in names.items() if count > 1] == []


def test_a_class_name_has_one_meaning():
    modules = (ast.parse((ROOT / path).read_text(encoding="utf-8")) for path in SOURCES)
    names = Counter(node.name for each in modules for node in each.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and name[0] != "_"] == []


def test_the_wheel_has_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]["packages"]
    assert set(listed) == {".".join(("advisee", *path.parent.parts)) for path in SOURCES} | {"advisee.encodings"}

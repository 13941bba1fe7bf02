"""pytest collects a policy's scripts: one test for each situation.

pytest loads this in every project on the machine, so the engine is imported only once a script has been found.
"""

from collections.abc import Iterator
from fnmatch import fnmatch
from os.path import relpath
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from ..dialogue.testing.discovery import is_script, policy_of

if TYPE_CHECKING:
    from ..dialogue.testing.scenes import Scene, ScriptTrial

_LONGEST_NAME = 80


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("advisee_scripts", "More files that are Advisee scripts, as patterns from the root", type="args")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "ScriptFile | None":
    config = parent.config
    listed = (fnmatch(relpath(file_path, config.rootpath), each) for each in config.getini("advisee_scripts"))
    if is_script(file_path) or any(listed):
        return ScriptFile.from_parent(parent, path=file_path)
    return None


class ScriptFile(pytest.File):
    def collect(self) -> Iterator["SituationTest"]:
        from ..dialogue.testing.scenes import ScriptTrial
        from ..kb.errors import AdviseeError
        from .output import printable

        try:
            trial = ScriptTrial(self.path, policy_of(self.path), self.nodeid or self.name)
            scenes = trial.scenes()
        except AdviseeError as error:
            raise self.CollectError(printable(str(error))) from None
        for scene in scenes:
            # In the name of a test, pytest gives "::" and "[" a meaning.
            name = printable(scene.name[:_LONGEST_NAME]).replace("::", ":").replace("[", "(").replace("]", ")")
            yield SituationTest.from_parent(self, name=name.rstrip(), trial=trial, scene=scene)


class SituationTest(pytest.Item):
    def __init__(self, *, trial: "ScriptTrial", scene: "Scene", **others: Any) -> None:
        super().__init__(**others)
        self.trial, self.scene = trial, scene

    def runtest(self) -> None:
        from .output import printable

        if faults := self.trial.faults(self.scene):
            pytest.fail(printable("\n".join(faults)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.scene.first - 1, self.name

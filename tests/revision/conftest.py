import shutil
from pathlib import Path

import pytest


@pytest.fixture
def loans(tmp_path):
    """The path of a copy of the example base."""
    shutil.copytree(Path(__file__).parents[2] / "examples" / "revision", tmp_path, dirs_exist_ok=True)
    return tmp_path / "loans.advice"

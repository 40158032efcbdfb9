import zipfile
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    """A folder with the released manual, examples and `faraon_env`."""
    folder = tmp_path_factory.mktemp("released")
    with zipfile.ZipFile(Path(__file__).with_name("golden") / "sources.zip") as archive:
        archive.extractall(folder)
    return folder

"""The tests run in an empty folder each, with the program nimbit on the PATH."""

import subprocess

import pytest


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def command():
    """Runs a command line of nimbit, and returns the bytes that it printed."""

    def run(arguments):
        return subprocess.run(
            f"nimbit {arguments} --quiet", shell=True, check=True, capture_output=True
        ).stdout

    return run

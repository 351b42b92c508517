import os

import pytest

from support import POCL


def pytest_configure(config):
    config.addinivalue_line("markers", "long: left to `scripts/test --all`")
    config.addinivalue_line("markers", "alone: needs the cores to itself")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "two_cores" in item.fixturenames:
            item.add_marker("alone")


@pytest.fixture(autouse=True)
def private_environment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("OCL_ICD_VENDORS", POCL)
    monkeypatch.setenv("RUSTICL_ENABLE", "llvmpipe")
    monkeypatch.delenv("NO_COLOR", raising=False)


@pytest.fixture
def two_cores():
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("the device lacks a second compute unit")

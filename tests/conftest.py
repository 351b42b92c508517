import os

import pytest

from support import MORE_DRIVERS, POCL

# The package, the nightly script, ssh and the browsers give a sanitizer no code that other tests do not.
UNSANITIZED = ("project/test_install.py", "nightly/", "reports/page/", "remote/test_ssh.py")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: left to `scripts/test --all` and to a build with sanitizers")
    config.addinivalue_line("markers", "long: left to `scripts/test --all`")
    config.addinivalue_line("markers", "alone: needs the cores to itself")
    config.addinivalue_line("markers", "plain: tests more without sanitizers, or with more drivers")
    config.addinivalue_line("markers", "unsanitized: left out of a build with sanitizers")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "two_cores" in item.fixturenames:
            item.add_marker("alone")
        if item.nodeid.startswith(UNSANITIZED) or any(driver in item.name for driver in MORE_DRIVERS):
            item.add_marker("unsanitized")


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

from functools import cache, partial

import pytest

from support import ROOT, litmus

from .browser import DESKTOP, PHONE, Page
from .chromium import Chromium
from .firefox import Firefox
from .nights import run_nights

SIZES = {"desktop": DESKTOP, "phone": PHONE}


@pytest.fixture(scope="package")
def chromium():
    with Chromium() as driver:
        yield driver


@pytest.fixture(scope="package")
def firefox():
    with Firefox() as driver:
        yield driver


@pytest.fixture(params=["chromium", "firefox"])
def browser(request):
    driver = request.getfixturevalue(request.param)
    yield driver
    assert driver.complaints() == []  # no script failed, and the policy had nothing to refuse


@pytest.fixture(params=SIZES)
def view(request, browser):
    """Opens a page in each browser, at each size."""
    return partial(Page, browser, size=SIZES[request.param])


@pytest.fixture(scope="package")
def run_nights_once(tmp_path_factory):
    """The runs need the environment of a test, so the first test makes them."""
    return cache(partial(run_nights, tmp_path_factory.mktemp("nights")))


@pytest.fixture
def nights(two_cores, run_nights_once):
    return run_nights_once()


@pytest.fixture(scope="package")
def published(tmp_path_factory):
    """The page of the results that come with the project."""
    path = tmp_path_factory.mktemp("published") / "report.html"
    assert litmus("report", ROOT / "results", "--format", "html", "--output", path).status == 1
    return path

"""The code against the table of rooms in docs/architecture.md."""

import re

import pytest

from support import ROOT

ROOMS = sorted(path.name for path in (ROOT / "host").iterdir())
TABLE = dict(re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE))


def sources(room, pattern="*.[ch]"):
    paths = sorted((ROOT / "host" / room).glob(pattern))
    assert paths
    return [(path, path.read_text()) for path in paths]


@pytest.mark.parametrize("room", ROOMS)
def test_a_room_includes_only_those_that_it_may(room):
    allowed = set(ROOMS if TABLE[room].strip() == "all" else re.findall(r"\w+", TABLE[room])) | {room}
    for path, text in sources(room):
        assert set(re.findall(r'^#include "([^/"]+)', text, re.MULTILINE)) <= allowed, path
        assert room == "device" or not re.search(r'^#include (<CL/|"device/opencl.h)', text, re.MULTILINE), path


@pytest.mark.parametrize("room", ROOMS)
def test_each_header_opens_with_its_contract(room):
    for path, text in sources(room, "*.h"):
        assert text.startswith(f"/* {path.name}: "), path


def test_no_two_headers_define_a_type_of_one_name():
    names = [name for room in ROOMS for _, text in sources(room, "*.h")
             for name in re.findall(r"^(?:typedef .*)?\} (\w+);$", text, re.MULTILINE)]
    assert "LitTest" in names and not {name for name in names if names.count(name) > 1}

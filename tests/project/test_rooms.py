"""The code against the table of rooms in docs/architecture.md."""

import re

import pytest

from support import ROOT

ROOMS = sorted(path.name for path in (ROOT / "host").iterdir())
TABLE = dict(re.findall(r"^\| `(\w+)` \|.*\|(.*)\|$", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE))


def sources(room, pattern="*.[ch]"):
    paths = sorted((ROOT / "host" / room).rglob(pattern))
    assert paths
    return [(path, path.read_text()) for path in paths]


@pytest.mark.parametrize("room", ROOMS)
def test_a_room_includes_only_those_that_it_may(room):
    allowed = set(ROOMS if TABLE[room].strip() == "all" else re.findall(r"\w+", TABLE[room])) | {room}
    for path, text in sources(room):
        if room == "device":
            text = text.replace('#include "simgpu/extension.h"', "")
        assert set(re.findall(r'^#include "([^/"]+)', text, re.MULTILINE)) <= allowed, path
        assert room == "device" or not re.search(r'^#include (<CL/|"device/opencl.h)', text, re.MULTILINE), path


def test_the_table_has_each_room_and_data_flows_down_it():
    order = list(TABLE)
    assert sorted(order) == ROOMS and TABLE[order[-1]].strip() == "all"
    for place, room in enumerate(order[:-1]):
        assert set(re.findall(r"\w+", TABLE[room])) <= set(order[:place]), room


def test_no_folder_has_more_than_twenty_c_files():
    folders = [path.parent for top in ("host", "llvm", "tests") for path in (ROOT / top).rglob("*.c")]
    assert folders and not {folder for folder in folders if folders.count(folder) > 20}


@pytest.mark.parametrize("room", ROOMS)
def test_only_record_reads_json_and_only_cli_knows_options_and_exits(room):
    for path, text in sources(room):
        # The page's own data is no record, and neither is clang's syntax tree.
        if room != "record" and path.parts[-2:] not in (("html", "data.c"), ("kernel", "tree.c")):
            assert not re.search(r"json_(object_(get|iter|foreach)|unpack|load)|lit_json_(text|count)\b|\.origin\b",
                                 text), path
        assert room == "cli" or not re.search(r"G_OPTION_ERROR|\bexit\(", text), path


def test_the_architecture_names_only_files_that_exist():
    paths = [str(path) for folder in ("host", "llvm", "tests") for path in (ROOT / folder).rglob("*")]
    names = re.findall(r"`([\w/]+\.(?:c|h|cl))`", (ROOT / "docs/architecture.md").read_text())
    assert names and not [name for name in names if not any(path.endswith("/" + name) for path in paths)]


@pytest.mark.parametrize("room", ROOMS)
def test_each_header_opens_with_its_contract(room):
    for path, text in sources(room, "*.h"):
        assert text.startswith(f"/* {path.name}: "), path


def test_what_needs_llvm_stands_apart_and_states_its_contracts():
    """The simulated GPU is a check of the model only while the two share no code."""
    top = ROOT / "llvm"
    paths = [path for path in top.rglob("*") if path.suffix in (".c", ".h", ".cl")]
    assert paths
    for path in paths:
        text, part = path.read_text(), top / path.relative_to(top).parts[0]
        assert path.suffix != ".h" or text.startswith(f"/* {path.name}: "), path
        for name in re.findall(r'^#include "(.*)"', text, re.MULTILINE):
            assert ".." not in name and ((part / name).exists() or (path.parent / name).exists()), (path, name)
        assert not re.search(r"\b(lit_|Lit[A-Z]|LIT_)", text), path
    assert not [path for path in top.rglob("CMakeLists.txt") if re.search(r"\brooms\b|\bhost/", path.read_text())]
    assert not [path for room in ROOMS for path, text in sources(room) if "<llvm-c/" in text]


def test_no_two_headers_define_a_type_of_one_name():
    names = [name for room in ROOMS for _, text in sources(room, "*.h")
             for name in re.findall(r"^(?:typedef .*)?\} (\w+);$", text, re.MULTILINE)]
    assert "LitTest" in names and not {name for name in names if names.count(name) > 1}

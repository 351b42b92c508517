"""The self-contained archives, on machines that have only a driver."""

import os
import platform
import re
import shlex
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

from support import BUILD, LITMUS, ROOT, WRONG_STORE, Done, assert_only_known_bugs, litmus, lone_threads, run
from support.roots import REGISTER_QEMU, enter, pocl_root, qemu_is_registered

pytestmark = pytest.mark.long

NATIVE = platform.machine()
ARCHITECTURES = sorted({NATIVE, "aarch64"})
FOLDER = "/mnt/a folder: $HOME"


def start(*command, **environment):
    return Done(subprocess.run(list(map(str, command)), env={**os.environ, **environment}, capture_output=True,
                               encoding="utf-8", timeout=1500))


@pytest.fixture(scope="module")
def archives():
    done = Done(subprocess.run(ROOT / "scripts/package", env={**os.environ, "BUILD_DIR": str(BUILD)}, umask=0o077,
                               capture_output=True, text=True))
    assert done.status == 0 and ".deb generated" in done.out, done
    return {architecture: Path(path) for path, architecture in re.findall(r"Made (.*-(\w+)\.tar\.gz)", done.out)}


@pytest.fixture
def unpack(archives, tmp_path):
    def folder(architecture):
        subprocess.run(["tar", "-xf", archives[architecture]], check=True)
        return tmp_path / archives[architecture].name.removesuffix(".tar.gz")

    return folder


def alone_with_pocl(folder, architecture):
    """Starts the folder's program, read-only, through a link."""
    return [*enter(pocl_root(architecture), architecture), "--ro-bind", str(folder), FOLDER,
            "--symlink", f"{FOLDER}/bin/litmus", "/links/litmus", "/links/litmus"]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_an_archive_is_small_and_says_what_it_holds_and_needs(archives, unpack, architecture):
    folder = unpack(architecture)
    with tarfile.open(archives[architecture]) as archive:
        members = archive.getmembers()
    assert max(archives[architecture].stat().st_size, sum(member.size for member in members)) < 20 << 20
    for member in members:
        assert Path(member.name).parts[0] == folder.name and member.uid == 0
        assert member.issym() or member.mode in (0o644, 0o755), member

    note = " ".join((folder / "README.txt").read_text().split())
    for path in re.findall(r"\b(?:bin|lib|share)/[\w/.]*\w", note):
        assert (folder / path).exists(), path
    licences = folder / "share/doc/litmus/licences"
    holders = {"glib2.0": "Red Hat", "jansson": "Lehtinen", "pcre2": "Cambridge", "ocl-icd": "Videau"}
    for source, holder in holders.items():
        assert holder in (licences / f"{source}.txt").read_text() and re.search(rf" {source} \d", note)
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in (licences / "LGPL-2.1").read_text()

    contents = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    compiled = [data for data in contents if data.startswith(b"\x7fELF")]
    assert len(compiled) == 2
    minor = max(int(number) for data in compiled for number in re.findall(rb"\0GLIBC_2\.(\d+)", data))
    assert f"on {architecture}, glibc 2.{minor} or later" in note
    if platform.freedesktop_os_release().get("VERSION_CODENAME") == "bookworm":
        assert f"glibc 2.{minor} or later" in (ROOT / "docs/install.md").read_text()


def test_the_core_suite_runs_with_a_driver_and_none_of_our_packages(unpack):
    folder, root = unpack(NATIVE), pocl_root(NATIVE)
    names = {name for _, _, files in os.walk(root) for name in files}
    assert "pocl.icd" in names
    assert not [name for name in names if re.match("lib(glib|jansson|OpenCL|pcre)|python", name)]
    ordinary = start(*enter(root, NATIVE), "--ro-bind", LITMUS, "/litmus", "/litmus", "--version")
    assert ordinary.status == 127 and "cannot open shared object file" in ordinary.err, ordinary

    done = start(*alone_with_pocl(folder, NATIVE), "run", "--format", "json", "--iterations", "1k")
    needs = {entry["name"]: set(entry["needs"]) for entry in litmus("list", "--format", "json").records("entry")}
    assert done.tests.keys() == needs.keys(), done
    features = set(done.records("run")[0]["device"]["features"])
    tests = assert_only_known_bugs(done, needs_evidence=False)
    launched = {name for name, test in tests.items() if test["instances"] > 0}
    assert launched == {name for name in tests if needs[name] <= features} and len(launched) > len(needs) / 2

    (folder / "lib/litmus/libOpenCL.so.1").unlink()
    assert "libOpenCL.so.1: cannot open" in start(*alone_with_pocl(folder, NATIVE), "--version").err


def test_a_driver_and_its_linker_get_nothing_of_the_archive(unpack):
    """The layer stands for a driver that needs the machine's GLib."""
    folder = unpack(NATIVE)
    done = start(folder / "bin/litmus", "run", lone_threads(2), "--iterations", "100", "--format", "json",
                 **WRONG_STORE, POCL_KERNEL_CACHE="0", LD_DEBUG="libs", LD_DEBUG_OUTPUT="loaded")
    assert (done.status, done.tests["t1"]["verdict"]) == (1, "fail"), done
    log = "".join(path.read_text() for path in Path().glob("loaded.*"))
    assert re.search(r"calling init: (/usr)?/lib/\S*libglib", log) and re.search(r"initialize program: \S*\bld\b", log)
    assert f"calling init: {folder}/bin/../lib/litmus/libOpenCL.so.1" in log
    sought = set(re.findall(rf"trying file={re.escape(str(folder))}\S*/(\S+)", log))
    assert sought == {"libOpenCL.so.1", "libm.so.6", "libc.so.6"}
    # A program has its own copy of each variable that it takes from a shared library.
    for program, copies in (folder / "bin/litmus", ".*@GLIBC"), (LITMUS, ".*@GLIBC|g_"):
        exported = start("nm", "--dynamic", "--defined-only", "--just-symbols", program)
        assert exported.status == 0 and all(re.match(copies, name) for name in exported.out.split()), exported


def test_a_driver_that_is_its_own_loader_can_take_the_place_of_ours(unpack):
    folder = unpack(NATIVE)
    os.mkdir("vendor")
    vendor = Path(shutil.copy(folder / "lib/litmus/libOpenCL.so.1", "vendor")).resolve()

    def loader(**environment):
        done = start(folder / "bin/litmus", "--version", LD_DEBUG="libs", **environment)
        assert done.status == 0, done
        return Path(re.search(r"calling init: (.*libOpenCL.*)", done.err)[1]).resolve()

    assert loader().is_relative_to(folder) and loader(LD_LIBRARY_PATH=str(vendor.parent)) == vendor
    loader().unlink()
    assert loader().is_relative_to("/usr/lib")


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_worker_starts_and_the_simulated_gpu_names_its_packages(unpack, architecture):
    program = alone_with_pocl(unpack(architecture), architecture)
    devices = start(*program, "devices")
    assert devices.status == 0 and "Portable Computing Language" in devices.out, devices
    simulated = start(*program, "run", "--device", "sim")
    assert simulated.status == 3 and re.search(r"simulated GPU.* packages llvm-\d+-dev", simulated.err), simulated


def test_aarch64_runs_a_family_through_via(unpack):
    via = shlex.join(alone_with_pocl(unpack("aarch64"), "aarch64"))
    done = run("--via", via, "--family", "R", "--iterations", "1k", "--timeout", "300s", OCL_ICD_VENDORS="/nonexistent")
    family = litmus("list", "--suite", "core", "--family", "R", "--format", "json").records("entry")
    assert done.tests.keys() == {entry["name"] for entry in family}, done
    assert done.records("run")[0]["device"]["architecture"] == "aarch64"
    forbidden = {(name, outcome["state"]) for name, test in done.tests.items() for outcome in test["outcomes"]
                 if outcome["class"] == "forbidden"}
    # qemu on x86-64 lets ldar pass an earlier stlr, which Arm forbids; a C program shows that too. So this is rightly
    # a failure whenever it comes.
    assert forbidden <= ({("R+sc", "1:r0=0 y=2")} if NATIVE == "x86_64" else set()), done
    assert done.status in ([1] if forbidden else [0, 4]) and not done.records("incident"), done
    for test in done.tests.values():
        assert test["verdict"] in ("pass", "inconclusive", "fail") and test["instances"] >= 1000, test


def test_aarch64_under_a_bare_emulator(unpack):
    emulator = ["env", "QEMU_CPU=cortex-a72", f"QEMU_LD_PREFIX={pocl_root('aarch64')}", "qemu-aarch64-static"]
    program = [*emulator, unpack("aarch64") / "bin/litmus"]
    check = ["check", "--format", "json", "message-passing", "store-buffering"]
    assert start(*program, *check).records("check") == litmus(*check).records("check") != []
    devices = start(*program, "devices")
    if NATIVE != "aarch64" and not qemu_is_registered("aarch64"):
        assert devices.status == 3 and "cannot start a worker" in devices.err and "--via" in devices.err, devices
        devices = start(*REGISTER_QEMU, "aarch64", *program, "devices")
    assert devices.status == 0 and "Portable Computing Language" in devices.out, devices


def test_the_scripts_refuse_what_they_cannot_make():
    unknown = start(ROOT / "scripts/package", "rpm")
    assert unknown.status == 2 and "no product 'rpm'" in unknown.err, unknown
    os.makedirs("mine/work")
    taken = start(ROOT / "scripts/unpack-packages", "mine", "arm64", "libc6")
    assert taken.status == 1 and "did not make it" in taken.err and os.listdir("mine") == ["work"], taken

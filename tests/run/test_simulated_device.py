"""`--device sim`: how it is chosen, that a seed repeats it, and that nothing from it passes for hardware."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import BUGS, BUILD, LITMUS, POCL, ROOT, WRONG_STORE, faulty, litmus, lone_threads, run, write

LIBRARY = BUILD / "lib/litmus/libsimgpu.so"
PROFILES = ["nvidia", "amd", "intel", "mali", "adreno", "clvk"]
FEW = ["--iterations", "100"]
DIRECT = """OpenCL first-come
Kernel=direct
{ }
P0@wg 0, dev 0 (global int *x) { int r = atomic_inc(x); }
P1@wg 1, dev 0 (global int *x) { int r = atomic_inc(x); }
locations [0:r; 1:r]
"""


def devices(*arguments, **environment):
    return litmus("devices", "--format", "json", *arguments, **environment).records("device")


def device_of(done):
    return done.records("run")[0]["device"]


def records(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def save(path, changed):
    write("".join(json.dumps(record) + "\n" for record in changed), path)


def test_it_needs_no_driver_and_is_never_the_default():
    nothing = {"OCL_ICD_VENDORS": "/nonexistent", "SIMGPU_PROFILE": "mali"}
    done = run(lone_threads(1), "--device", "sim", *FEW, **nothing)
    assert done.status == 0 and device_of(done)["simulated"] and not {"index", "profile"} & set(device_of(done)), done
    assert run("t", **nothing).status == 3
    listing = litmus("devices", **nothing)
    assert listing.status == 3 and "--device sim" in listing.out


def test_it_takes_no_index_even_if_the_user_registers_it():
    [real] = devices()
    assert re.findall(r"^(\w+): ", litmus("devices").out, re.M) == ["0", "sim"] and "simulated" not in real
    write(f"{LIBRARY}\n", "vendors/a.icd")
    shutil.copy(POCL, "vendors")
    first, second = devices(OCL_ICD_VENDORS="vendors")
    assert first == real and (second["index"], second["simulated"]) == (1, True)
    assert device_of(run(lone_threads(1), "--device", "1", *FEW, OCL_ICD_VENDORS="vendors"))["simulated"]


def test_each_profile_is_one_of_the_driver_and_an_unknown_one_lists_them():
    found = [devices("--device", f"sim:{profile}")[0] for profile in PROFILES]
    assert [device["profile"] for device in found] == PROFILES and len({device["name"] for device in found}) == 6
    done = litmus("run", "--device", "sim:voodoo")
    assert done.status == 2 and re.split(", | or ", done.err.split("takes ")[1].strip()) == PROFILES
    of_driver = litmus("devices", OCL_ICD_VENDORS=str(LIBRARY), SIMGPU_PROFILE="voodoo").err
    assert f"default, {', '.join(PROFILES)}\n" in of_driver


@pytest.mark.parametrize("library, packages", [(None, r"llvm-\d+-dev and clang-"), ("", r"libllvm\d+ and clang-")])
def test_a_missing_library_names_the_packages(library, packages):
    os.mkdir("bin")
    if library is not None:
        write(library, "lib/litmus/libsimgpu.so")
    done = subprocess.run([shutil.copy(LITMUS, "bin"), "run", "--device", "sim"], capture_output=True, text=True)
    assert done.returncode == 3 and re.search(packages, done.stderr), done


def all_settings():
    used = run("SB+rlx", "--device", "sim", *FEW).test["settings"][0]
    return ",".join(f"{name}={int(value)}" for name, value in used.items() if name != "launches")


def test_a_seed_repeats_a_run_exactly_in_any_company():
    options = ["--device", "sim", "--iterations", "2k", "--settings", all_settings()]
    tests = ["MP+rlx", "MP+fences", write(DIRECT, "direct.litmus")]

    def counts(seed, *names):
        return {name: (test["outcomes"], test.get("control")) for name, test in
                run(*names, "--seed", seed, *options).tests.items()}

    first, other = counts(5, *tests), counts(6, *tests)
    assert len(first) == 3 and counts(5, *reversed(tests)) == first
    assert all(first[name] != other[name] for name in first)


def test_a_replay_repeats_the_very_launch():
    weak = ["MP+rlx", "--model", "sc", "--device", "sim:intel", "--iterations", "2k", "--output", "run.jsonl"]
    assert run(*weak).status == 1
    [first] = [record for record in records("run.jsonl") if record["type"] == "progress"][:1]
    done = run("--replay", "run.jsonl", "MP+rlx")
    assert done.status == 1 and done.test["launches"] == 1 and device_of(done)["profile"] == "intel", done
    assert first["failing_launches"] == 1
    assert forbidden(done.test) == forbidden(first)


def forbidden(test):
    return [(outcome["state"], outcome["count"]) for outcome in test["outcomes"] if outcome["class"] == "forbidden"]


@pytest.fixture(scope="module")
def failures(tmp_path_factory):
    """The same failure, saved from the simulated GPU and from a real device."""
    folder = tmp_path_factory.mktemp("failures")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for name, device in ("sim", "sim:mali"), ("real", "0"):
            done = run(lone_threads(2), "--device", device, *FEW, "--output", f"{name}.jsonl", OCL_ICD_VENDORS=POCL,
                       **WRONG_STORE)
            assert done.status == 1, done
    return folder


@pytest.fixture
def saved(failures):
    shutil.copytree(failures, ".", dirs_exist_ok=True)


def test_resume_and_replay_never_change_between_it_and_hardware(saved):
    for path, device in ("sim.jsonl", "0"), ("real.jsonl", "sim"), ("sim.jsonl", "sim"):
        done = run("t", "--device", device, "--output", path, "--resume")
        assert done.status == 2 and re.search("another (kind of device|profile)", done.err), done
    save("sim.jsonl", records("sim.jsonl")[:2])
    assert run("t", "--device", "sim:mali", *FEW, "--output", "sim.jsonl", "--resume", **WRONG_STORE).status == 1
    assert {"resume", "summary"} <= {record["type"] for record in records("sim.jsonl") if record["simulated"]}
    assert device_of(run("--replay", "sim.jsonl", "t1", **WRONG_STORE))["profile"] == "mali"
    done = run("--replay", "real.jsonl", "t1", OCL_ICD_VENDORS=str(LIBRARY))
    assert done.status == 3 and "the only device here is simulated" in done.err
    assert run("--replay", "real.jsonl", "t1", "--device", "sim").status == 4


def test_it_is_never_merged_or_compared_with_hardware_even_under_the_same_names(saved):
    real, twin = records("real.jsonl"), records("sim.jsonl")
    twin[0] = {**real[0], "id": "twin", "simulated": True, "device": {**real[0]["device"], "simulated": True}}
    save("twin.jsonl", twin)
    done = litmus("report", "real.jsonl", "twin.jsonl", "--format", "json")
    assert [header.get("simulated") for header in done.records("run")] == [None, True]
    assert f"{real[0]['device']['name']} (simulated): 1 pass" in litmus("report", "real.jsonl", "twin.jsonl").out
    for old, new in ("real.jsonl", "twin.jsonl"), ("twin.jsonl", "real.jsonl"):
        done = litmus("diff", old, new)
        assert done.status == 1 and "never compared with real" in done.out and "known failure" not in done.out, done
    save("mixed.jsonl", real[:1] + twin[1:])
    assert "the result is simulated" in litmus("report", "mixed.jsonl").err


def test_it_matches_no_known_bug_of_a_real_driver():
    lines = records(ROOT / "results/pocl-3.1.jsonl")
    bugs = [record for record in lines if "known_bug" in record and record["verdict"] == "fail"]
    for is_simulated in False, True:
        lines[0]["device"]["simulated"] = is_simulated
        save("run.jsonl", [{**lines[0], "hashes": [test["hash"] for test in bugs]}, *bugs, {"type": "summary"}])
        assert (litmus("report", "run.jsonl", "--expectations", BUGS).status == 1) == is_simulated


@pytest.mark.slow
def test_every_output_says_that_it_is_simulated(saved):
    """The layer gives the device a name that does not tell, so each output must."""
    plain = {**faulty(name="Plain"), **WRONG_STORE}
    sim = ["--device", "sim"]

    def says(text):
        return "simulated" in text

    def marked(done):
        return done.out and all(json.loads(line).get("simulated") is True for line in done.out.splitlines())

    done = litmus("run", "t", *sim, *FEW, "--output", "a.jsonl", **plain)
    assert says(done.out.split("\n\n")[0]) and says(done.out.splitlines()[-1]), done
    assert all(record["simulated"] for record in records("a.jsonl"))
    assert says(litmus("run", "--replay", "a.jsonl", "t1", **plain).out.splitlines()[-1])
    assert litmus("run", "t", *sim, *FEW, "--format", "herd", **plain).out.count("\nDevice=simulated\n") == 2
    for command in ["devices"], ["compare", "t/0.litmus", "t/1.litmus"], ["advise", "t/0.litmus"]:
        assert says(litmus(*command, *sim, **plain).out), command
        assert marked(litmus(*command, *sim, "--format", "json", **plain)), command

    for command in ["report", "a.jsonl"], ["diff", "sim.jsonl", "a.jsonl"]:
        assert re.search(r"^[A-Z]+: .*\(simulated\)\.$", litmus(*command).out, re.M), command
        assert marked(litmus(*command, "--format", "json")), command
    report = {form: litmus("report", "a.jsonl", "--format", form).out
              for form in ("text", "markdown", "junit", "html", "expectations")}
    assert "--replay a.jsonl t1 --device sim\n" in report["text"]
    assert says(report["markdown"].splitlines()[0]) and says(report["expectations"])
    assert says(re.search("<title>.*</title>", report["html"])[0]) and says(re.search("<h1>.*</h1>", report["html"])[0])
    junit = ElementTree.fromstring(report["junit"])
    assert junit.find(".//property[@name='simulated']") is not None
    assert all(says(case.get("classname")) for case in junit.iter("testcase"))
    assert "(partly simulated)" in litmus("report", "a.jsonl", "real.jsonl").out.splitlines()[0]
    assert not says(litmus("report", "real.jsonl").out + Path("real.jsonl").read_text())

    done = litmus("repro", "a.jsonl", "t1", "--output", "bug", **plain)
    note = Path("bug/README.txt").read_text()
    assert done.status == 0 and says(done.out) and says(done.err) and says(note.splitlines()[0]), done
    assert f"OCL_ICD_VENDORS='{LIBRARY.resolve()}' ./a.out" in note and "The small form was tried" in note

    done = litmus("reduce", "t/1.litmus", *sim, "--output", "small.litmus", **plain)
    assert done.status == 0 and says(done.err) and says(done.out) and "// with --device sim " in done.out, done
    done = subprocess.run([ROOT / "scripts/nightly", "--litmus", LITMUS, "--results", "nights", *sim, "--device",
                           "sim:voodoo", "t", *FEW], env={**os.environ, **plain}, capture_output=True, text=True)
    assert done.stdout.splitlines()[0].endswith("(simulated)."), done


@pytest.mark.long
def test_a_hunt_and_its_findings_say_that_they_are_simulated():
    wrong = faulty(name="Plain", find="atomic_fetch_xor", replace="atomic_fetch_and")
    with subprocess.Popen([LITMUS, "hunt", "--device", "sim", "--seed", "3", "--shard", "2/13", "--output", "found"],
                          env={**os.environ, **wrong}, stdout=subprocess.PIPE, text=True) as hunt:
        for last in hunt.stdout:
            if last.startswith("New finding"):
                hunt.terminate()
    assert hunt.returncode == 1 and "simulated" in last
    findings = list(Path("found").glob("*.litmus"))
    assert findings and all("// the device is simulated" in path.read_text() for path in findings)
    assert all(record["simulated"] for path in Path("found").glob("*.jsonl") for record in records(path))

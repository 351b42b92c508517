"""The simulated GPU as an OpenCL driver, without litmus."""

import re

import pytest

from support import BUGS, ROOT
from support.simulator import PROFILES, SIMGPU, compiled, launch, on_simulator, tool

CASES = [(path.stem, case) for path in sorted((ROOT / "tests/sim").glob("*_cases.c"))
         for case in re.findall(r"^static void (\w+)\(void\)", path.read_text(), re.MULTILINE)]


def run_case(program, case, **environment):
    # GCC 12's leak checker misreads the bounds of some thread-local storage of a library that is loaded late.
    return on_simulator(tool(program, "-fsanitize=address"), case, ASAN_OPTIONS="intercept_tls_get_addr=0",
                        **environment)


def device_info(**environment):
    done = on_simulator("clinfo", "--raw", **environment)
    assert done.returncode == 0 and not done.stderr
    return dict(re.findall(r"^\[LITMUS/0\] +(\w+) +(.*)$", done.stdout.decode(), re.MULTILINE))


@pytest.mark.parametrize("program, case", CASES)
@pytest.mark.slow
def test_a_case_holds_and_leaks_nothing(program, case):
    done = run_case(program, case)
    assert done.returncode == 0, done.stderr


def test_the_amd_profile_refuses_newer_queries():
    assert device_info(SIMGPU_PROFILE="amd")["CL_DEVICE_VERSION"].startswith("OpenCL 2.0 ")
    done = run_case("command_cases", "only_opencl_3_answers_its_queries", SIMGPU_PROFILE="amd")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("fault", ["map-not-copied", "unmap-not-copied", "svm-map-not-copied", "svm-unmap-not-copied"])
def test_a_fault_of_the_runtime_breaks_only_its_kind_of_map(fault):
    statuses = [run_case("memory_cases", case, SIMGPU_FAULT=fault).returncode
                for case in ("a_map_is_a_copy", "coarse_svm_is_copied_by_maps")]
    assert statuses == ([0, 1] if "svm" in fault else [1, 0])
    assert fault in device_info(SIMGPU_FAULT=fault)["CL_DRIVER_VERSION"]


def test_only_what_a_loader_needs_is_exported():
    names = on_simulator("nm", "--dynamic", "--defined-only", "--format=just-symbols", SIMGPU).stdout.decode().split()
    assert {name for name in names if not name.startswith("_")} == {
        "clGetExtensionFunctionAddress", "clGetPlatformInfo", "clIcdGetPlatformIDsKHR"}


@pytest.mark.parametrize("profile", PROFILES)
def test_clinfo_is_clean_and_the_compiler_agrees_with_it(profile):
    info = device_info(SIMGPU_PROFILE=profile)
    assert not [name for name, value in info.items() if re.search(r"<.*error", value)]
    assert all("simulated" in info[name].lower() for name in ("CL_DEVICE_NAME", "CL_DEVICE_VENDOR"))
    assert (len(info["CL_DRIVER_VERSION"]) > 63) == (profile == "adreno")

    def claims(device):
        return set(re.findall(r"\b(?:cl|__opencl_c)_\w+",
                              f"{device['CL_DEVICE_EXTENSIONS']} {device.get('CL_DEVICE_OPENCL_C_FEATURES')}"))

    claimed = claims(info)
    known = claims(device_info()) | {"cl_khr_subgroup_ballot", "cl_khr_3d_image_writes", "cl_intel_subgroups",
                                     "__opencl_c_images", "__opencl_c_pipes", "__opencl_c_device_enqueue",
                                     "__opencl_c_read_write_images", "__IMAGE_SUPPORT__"}
    assert "cl_litmus_simulated" in claimed and claimed < known
    version = info["CL_DEVICE_VERSION"].split()[1]
    # OpenCL 2.0 has no list of features to compare with.
    names = [name for name in known if version == "3.0" or not name.startswith("__opencl_c_")]
    checks = "".join(f"#if defined({name}) != {int(name in claimed)}\n#error {name}\n#endif\n" for name in names)
    done = launch(checks + "kernel void k(global int *x) { *x = __OPENCL_VERSION__; }", options=f"-cl-std=CL{version}",
                  SIMGPU_PROFILE=profile)
    assert done.returncode == 0, done.stderr
    assert int.from_bytes(done.stdout, "little") == 100 * float(version)


@pytest.mark.parametrize("profile, options, body, message", [
    ("nvidia", "-cl-std=CL3.0", "atomic_load_explicit(x, memory_order_seq_cst, memory_scope_device)", "seq_cst"),
    ("nvidia", "-cl-std=CL3.0", "sub_group_barrier(0)", "sub_group_barrier"),
    ("nvidia", "-cl-std=CL2.0", "", "no option '-cl-std=CL2.0'"),
    ("amd", "-cl-std=CL3.0", "", "no option '-cl-std=CL3.0'"),
    ("clvk", "-cl-std=CL3.0", "atomic_load(x)", "atomic_load"),
    ("mali", "-cl-std=CL3.0", "double d", "double"),
    ("adreno", "-cl-std=CL3.0", "global atomic_long *p", "atomic_long"),
    ("default", "-cl-std=CL3.0", 'printf("x")', "'printf'"),
    ("default", "-cl-std=CL3.0", "rootn(8.f, 3)", "'rootn'"),
])
def test_what_a_profile_lacks_does_not_build(profile, options, body, message):
    done = launch(f"kernel void k(global atomic_int *x) {{\n{body};\n}}", options=options, SIMGPU_PROFILE=profile)
    errors = [line for line in done.stderr.splitlines() if "error" in line]
    assert done.returncode == 1 and any(message in line for line in errors), done.stderr


@pytest.mark.parametrize("variable, value, hint", [
    ("SIMGPU_PROFILE", "voodoo", ", ".join(PROFILES)),
    ("SIMGPU_FAULT", "gremlin", "unmap-not-copied"),
    ("SIMGPU_SEED", "-1", "a whole number"),
    ("SIMGPU_SEED", "12x", "a whole number"),
])
def test_a_bad_setting_is_explained_and_leaves_no_device(variable, value, hint):
    done = on_simulator("clinfo", "--list", **{variable: value})
    assert f"{variable} is '{value}'" in done.stderr and hint in done.stderr
    assert b"Platform" in done.stdout and b"Device" not in done.stdout


@pytest.mark.parametrize("source", sorted(BUGS.glob("*/bug.c")), ids=lambda path: path.parent.name)
@pytest.mark.slow
def test_a_reproducer_finds_no_bug(source):
    done = on_simulator(compiled(source), BUG_SECONDS="1")
    assert done.returncode == (2 if "clCreateProgramWithIL" in source.read_text() else 0), (done.stdout, done.stderr)

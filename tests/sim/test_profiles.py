"""The core suite under each vendor's profile: it skips what the vendor's claims rule out, and nothing goes wrong."""

import re

import pytest

from support import run

ORDERS_AND_SCOPES = {"acq_rel", "seq_cst", "device", "all_devices"}
OPENCL_2 = ORDERS_AND_SCOPES | {"generic", "svm"}
CLAIMS = {
    "nvidia": {"atomic64", "double", "svm"},
    "amd": OPENCL_2 | {"sub_group", "atomic64", "half", "double"},
    "intel": OPENCL_2 | {"sub_group", "atomic64", "half", "float_atomics"},
    "mali": OPENCL_2 | {"sub_group", "atomic64", "half"},
    "adreno": OPENCL_2 | {"sub_group", "half", "svm_atomics"},
    "clvk": {"acq_rel", "device", "sub_group", "half"},
}

C11 = r"\batomic_(?:load|store|exchange|fetch_|compare_|flag_)\w*"
ARGUMENTS = r"\([^;{]*"

# What a test uses if the code of its work-items has each of these patterns. This shares nothing with the parser.
USES = [
    ("acq_rel", C11 + ARGUMENTS + "memory_order_(acquire|release|acq_rel)"),
    ("seq_cst", rf"memory_order_seq_cst|{C11}(?<!_explicit)\("),
    ("device", rf"memory_scope_device|{C11}\((?![^;{{]*memory_scope)"),
    ("all_devices", "memory_scope_all"),
    ("sub_group", "sub_group|@sg"),
    ("generic", r"\bgeneric\b"),
    ("double", r"(\b|_)double\b"),
    ("half", r"(\b|_)half\b"),
    ("atomic64", r"atomic_(u?long|double|u?intptr_t|size_t|ptrdiff_t)\b"),
    ("atomic64", r"long \*", r"\batom_"),
    ("float_atomics", r"atomic_half\b"),
    ("float_atomics", r"atomic_(float|double)\b", "atomic_fetch_"),
    ("half_add", r"atomic_half\b", "atomic_fetch_(add|sub)"),
]


def used_by(source):
    source = re.sub(r'\(\*\s.*?\*\)|"[^"]*"|//[^\n]*', "", source, flags=re.S)
    code = "".join(re.findall(r"^P\d+@(?!host).*?^}", source, re.M | re.S))
    assert code, source
    uses = {feature for feature, *patterns in USES if all(re.search(pattern, code) for pattern in patterns)}
    commands = re.search(r"^commands (\S+)", source, re.M)
    if commands:
        return uses | ({"svm"} if commands[1] == "svm" else set())
    return uses | ({"svm_atomics", "all_devices"} if "@host" in source else set())


@pytest.mark.long
@pytest.mark.parametrize("profile", CLAIMS)
def test_the_skips_fit_the_claims_and_the_rest_is_sound(profile):
    done = run("--device", f"sim:{profile}", "--iterations", "100")
    [summary] = done.records("summary")
    assert (done.status, summary["not_run"], summary["incidents"]) == (0, 0, 0), done
    assert not {"fail", "error", "racy"} & summary["verdicts"].keys()

    lacks = {name: used_by(test["source"]) - CLAIMS[profile] for name, test in done.tests.items()}
    skipped = {name for name, test in done.tests.items() if test["verdict"] == "skip"}
    assert skipped == {name for name in lacks if lacks[name]} and 0 < len(skipped) < len(lacks)
    assert {name for name, test in done.tests.items() if test.get("triable")} == \
           {name for name in skipped if lacks[name] <= ORDERS_AND_SCOPES}
    assert all(test["instances"] > 0 for name, test in done.tests.items() if name not in skipped)


def test_the_controls_of_the_1x_atomics_fire_without_device_scope():
    tests = ["CoRR+1x-cas", "Xchg+1x+float", "MP+1x-mem-fence+wg", "MP+plain+1x+wg", "SpinLock+1x+wg"]
    done = run(*tests, "--device", "sim:nvidia", "--iterations", "2k")
    assert done.status == 0 and {name: test["evidence"] for name, test in done.tests.items()} == \
        dict.fromkeys(tests, "control"), done

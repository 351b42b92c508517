"""What the headers in headers/ plant: their definitions, and for each fault a core test that it breaks."""

from typing import NamedTuple


class Fault(NamedTuple):
    definitions: str
    witness: str
    harmless_on: tuple = ()  # the targets that give the same code with it


FLAGS_IGNORED = ("amd-19",)  # by its fences
NO_SPURIOUS_FAILURES = ("spir-v",)


def order(kinds, before, after, witness):
    return Fault(f"ON={kinds} FROM_ORDER={before} TO_ORDER={after}", witness)


def scope(kinds, before, after, witness):
    return Fault(f"ON={kinds} FROM_SCOPE={before} TO_SCOPE={after}", witness)


def flag(kinds, space, witness, **keywords):
    return Fault(f"ON={kinds} LOST_FLAGS=CLK_{space}_MEM_FENCE", witness, **keywords)


def deleted(kinds, witness):
    return Fault(f"ON={kinds} DELETED", witness)


FAULTS = {
    "load-acquire": order("LOAD", "acquire", "relaxed", "MP+rel-acq"),
    "store-release": order("STORE", "release", "relaxed", "MP+rel-acq"),
    "exchange-acquire": order("EXCHANGE", "acquire", "relaxed", "MPs+swaps+rel-acq"),
    "exchange-release": order("EXCHANGE", "release", "relaxed", "MPs+swaps+rel-acq"),
    "fetch-acquire": order("FETCH", "acquire", "relaxed", "MPs+bits+rel-acq"),
    "fetch-release": order("FETCH", "release", "relaxed", "MPs+bits+rel-acq"),
    "fetch-acq-rel-to-acquire": order("FETCH", "acq_rel", "acquire", "SB+xchg-zero.add-one+acq-rel"),
    "fetch-acq-rel-to-release": order("FETCH", "acq_rel", "release", "SB+xchg-zero.add-one+acq-rel"),
    "strong-acquire": order("STRONG", "acquire", "relaxed", "MPs+swaps+rel-acq"),
    "strong-release": order("STRONG", "release", "relaxed", "MPs+swaps+rel-acq"),
    "strong-failure-acquire": order("STRONG_FAILURE", "acquire", "relaxed", "MP+cas-fail"),
    "weak-acquire": order("WEAK", "acquire", "relaxed", "MPs+swaps+rel-acq"),
    "weak-release": order("WEAK", "release", "relaxed", "MPs+swaps+rel-acq"),
    "weak-failure-acquire": order("WEAK_FAILURE", "acquire", "relaxed", "MP+weak-cas-fail"),
    "test-and-set-acquire": order("TEST_AND_SET", "acquire", "relaxed", "MP+flag"),
    "test-and-set-release": order("TEST_AND_SET", "acq_rel", "acquire", "SB+test-and-set.default-test-and-set"),
    "clear-release": order("CLEAR", "release", "relaxed", "MP+flag"),
    "load-seq-cst": order("LOAD", "seq_cst", "acquire", "SB+sc"),
    "store-seq-cst": order("STORE", "seq_cst", "release", "SB+sc"),
    "exchange-seq-cst": order("EXCHANGE", "seq_cst", "acq_rel", "SBs+exchanges+sc"),
    "fetch-seq-cst": order("FETCH", "seq_cst", "acq_rel", "SBs+additions+sc"),
    "strong-seq-cst": order("STRONG", "seq_cst", "acq_rel", "SBs+exchanges+sc"),
    "strong-failure-seq-cst": order("STRONG_FAILURE", "seq_cst", "acquire", "SB+cas-fail"),
    "weak-failure-seq-cst": order("WEAK_FAILURE", "seq_cst", "acquire", "SB+cas-fail"),
    "test-and-set-seq-cst": order("TEST_AND_SET", "seq_cst", "acq_rel", "SB+clear+sc"),
    "clear-seq-cst": order("CLEAR", "seq_cst", "release", "SB+clear+sc"),
    "default-order": Fault("DEFAULT_ORDER=memory_order_relaxed", "MP+default"),

    "fence-acquire": order("FENCE", "acquire", "relaxed", "MP+fences"),
    "fence-release": order("FENCE", "release", "relaxed", "MP+fences"),
    "fence-acq-rel-to-acquire": order("FENCE", "acq_rel", "acquire", "WRC+fences"),
    "fence-acq-rel-to-release": order("FENCE", "acq_rel", "release", "ISA2+fences"),
    "fence-seq-cst": order("FENCE", "seq_cst", "acq_rel", "SB+sc-fences"),
    "fence-deleted": deleted("FENCE", "MP+plain+fences"),
    "mem-fence-deleted": deleted("MEM_FENCE", "MP+mem-fence+wg"),
    "mem-fence-only-releases": order("MEM_FENCE", "acq_rel", "release", "MP+mem-fence+local"),
    "read-mem-fence-deleted": deleted("READ_MEM_FENCE", "MP+rw-fences+wg"),
    "write-mem-fence-deleted": deleted("WRITE_MEM_FENCE", "MP+rw-fences+local"),
    "fence-global-flag": flag("FENCE", "GLOBAL", "MP+fences", harmless_on=FLAGS_IGNORED),
    "fence-local-flag": flag("FENCE", "LOCAL", "MP+fences+local", harmless_on=FLAGS_IGNORED),
    "mem-fence-global-flag": flag("MEM_FENCES", "GLOBAL", "MP+mem-fence+wg", harmless_on=FLAGS_IGNORED),
    "mem-fence-local-flag": flag("MEM_FENCES", "LOCAL", "MP+mem-fence+local", harmless_on=FLAGS_IGNORED),

    "load-device-scope": scope("LOAD", "device", "work_group", "MP+rel-acq"),
    "store-device-scope": scope("STORE", "device", "work_group", "MP+rel-acq"),
    "exchange-device-scope": scope("EXCHANGE", "device", "work_group", "SpinLock"),
    "fetch-device-scope": scope("FETCH", "device", "work_group", "Add+rlx"),
    "compare-device-scope": scope("STRONG_FAILURE", "device", "work_group", "CAS+rlx"),
    "test-and-set-device-scope": scope("TEST_AND_SET", "device", "work_group", "TAS+rlx"),
    "clear-device-scope": scope("CLEAR", "device", "work_group", "MP+flag"),
    "default-scope": Fault("DEFAULT_SCOPE=memory_scope_work_group", "MP+rel-acq-noscope"),
    "atomic-all-devices-scope": scope("ATOMICS", "all_svm_devices", "device", "MP+rel-acq+host"),
    "atomic-work-group-scope": scope("ATOMICS", "work_group", "sub_group", "MP+rel-acq+wg"),
    "old-atomic-scope": Fault("OLD_SCOPE=sub_group", "MP+plain+1x+wg"),
    "fence-device-scope": scope("FENCE", "device", "work_group", "MP+fences"),
    "fence-all-devices-scope": scope("FENCE", "all_svm_devices", "device", "MP+fences+host"),
    "fence-work-group-scope": scope("FENCE", "work_group", "sub_group", "MP+fences+wg"),
    "mem-fence-scope": scope("MEM_FENCES", "work_group", "sub_group", "MP+mem-fence+wg"),
    "barrier-device-scope": scope("WORK_GROUP_BARRIER", "device", "work_group", "MPs+wg-barriers"),
    "sub-group-barrier-scope": scope("SUB_GROUP_BARRIER", "work_group", "sub_group", "MPs+sg-barriers+wg"),

    "barrier-deleted": deleted("BARRIER", "SB+barrier+wg"),
    "work-group-barrier-deleted": deleted("WORK_GROUP_BARRIER", "SB+wg-barrier+local"),
    "sub-group-barrier-deleted": deleted("SUB_GROUP_BARRIER", "SB+sg-barrier+sg"),
    "barrier-global-flag": flag("BARRIER", "GLOBAL", "SB+barrier+wg"),
    "barrier-local-flag": flag("BARRIERS", "LOCAL", "SB+wg-barrier+local"),

    "load-is-plain": Fault("PLAIN_LOAD", "CoRR+rlx"),
    "store-is-plain": Fault("PLAIN_STORE", "CoRR+rlx"),
    "add-is-split": Fault("SPLIT_ADD", "Add+rlx"),
    "exchange-is-split": Fault("SPLIT_EXCHANGE", "Xchg+rlx+wg"),
    "compare-is-split": Fault("SPLIT_COMPARE", "CAS+rlx"),
    "old-add-is-split": Fault("SPLIT_OLD_ADD", "Add+1x.atom+local+int"),
    "or-zero-is-a-load": Fault("OR_ZERO_IS_A_LOAD", "SB+or-zero+fences"),
    "strong-is-weak": Fault("ALWAYS_WEAK", "CAS+rlx", harmless_on=NO_SPURIOUS_FAILURES),
    "expected-is-not-updated": Fault("EXPECTED_NOT_UPDATED", "Values+cas+rlx+mixed+int"),
    "subtraction-adds": Fault("SUBTRACTION_ADDS", "Values+sub+rlx+mixed+int"),
    "xor-is-or": Fault("XOR_IS_OR", "Values+xor+rlx+mixed+int"),
    "add-gives-the-sum": Fault("ADD_GIVES_THE_SUM", "Values+add+rlx+mixed+int"),
    "unsigned-min-is-signed": Fault("UNSIGNED_MIN_IS_SIGNED", "Values+min+rlx+mixed+uint"),
    "signed-max-is-unsigned": Fault("SIGNED_MAX_IS_UNSIGNED", "Values+max+rlx+mixed+int"),
    "addend-has-32-bits": Fault("ADDEND_HAS_32_BITS", "Values+add+rlx+mixed+long"),
}

READERS = "LOAD|EXCHANGE|FETCH|STRONG|WEAK|TEST_AND_SET"
WRITERS = "STORE|CLEAR"

STRENGTHENINGS = {
    "seq-cst": "ALL_SEQ_CST OLD_SEQ_CST",
    "acq-rel": "ALL_ACQ_REL",
    "all-devices": "ALL_DEVICES",
    "at-least-device": "AT_LEAST_DEVICE",
    "readers-only": f"ON={READERS} ALL_SEQ_CST ALL_DEVICES",
    "writers-only": f"ON={WRITERS} ALL_SEQ_CST ALL_DEVICES",
    "fences-only": "ON=FENCE|MEM_FENCES|BARRIERS ALL_SEQ_CST ALL_DEVICES",
    "both-flags": "ALL_FLAGS",
    "more-fences": "MORE_FENCES",
    "everything": "ALL_SEQ_CST OLD_SEQ_CST ALL_DEVICES ALL_FLAGS MORE_FENCES ALWAYS_STRONG",
}

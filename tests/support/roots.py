"""Machines that have pocl and nothing else: roots of Debian's packages, entered without privilege."""

import os
import platform
import subprocess

from support import ROOT

DEBIAN_NAMES = {"x86_64": "amd64", "aarch64": "arm64"}

# pocl links each kernel. GNU ld would bring Jansson with it, so lld stands in; and pocl has clang as a library.
POCL_ALONE = ["pocl-opencl-icd", "lld-15", "libc6-dev", "libgcc-12-dev", "clang-15-"]

# pocl starts its linker, and litmus its worker, so the kernel must hand such programs to qemu. From Linux 6.7 on, a
# user namespace can have a table of its own for that.
REGISTER_QEMU = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-ec", """
    mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
    cat /usr/lib/binfmt.d/qemu-$0.conf >/proc/sys/fs/binfmt_misc/register
    exec "$@"
"""]


def pocl_root(architecture):
    """Is kept from one run of the tests to the next."""
    root = ROOT / f"build-roots/pocl-{DEBIAN_NAMES[architecture]}"
    subprocess.run([ROOT / "scripts/unpack-packages", root, DEBIAN_NAMES[architecture], *POCL_ALONE], check=True)
    return root


def qemu_is_registered(architecture):
    return os.path.exists(f"/proc/sys/fs/binfmt_misc/qemu-{architecture}")


def enter(root, architecture):
    """The words before a command that is to see the root, read-only, and of this machine only /proc, /sys and /dev."""
    words = ["bwrap", "--unshare-user", "--unshare-net", "--die-with-parent", "--proc", "/proc", "--dev", "/dev",
             "--ro-bind", "/sys", "/sys", "--tmpfs", "/tmp", "--chdir", "/tmp", "--symlink", "/usr/bin/ld.lld-15",
             "/linker/ld", "--clearenv", "--setenv", "HOME", "/tmp", "--setenv", "PATH", "/linker"]
    for name in os.listdir(root):
        words += ["--ro-bind", str(root / name), f"/{name}"]
    if architecture != platform.machine():
        # qemu's default CPU signs each return address, which is very slow to emulate.
        words += ["--setenv", "QEMU_CPU", "cortex-a72"]
        if not qemu_is_registered(architecture):
            words = [*REGISTER_QEMU, architecture, *words]
    return words

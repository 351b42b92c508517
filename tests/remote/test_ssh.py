"""--via through a real sshd on loopback."""

import os
import shlex
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest

from links import QUICK, SAVED, descendants, far_litmus, is_alive, saved, stuck_driver, wait_until, wait_until_stuck
from support import LITMUS, POCL, WRONG_STORE, litmus, run

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
CONFIG = """
ListenAddress 127.0.0.1:{port}
HostKey {folder}/host
AuthorizedKeysFile {folder}/user.pub
PidFile none
Banner {folder}/banner
AuthenticationMethods publickey
StrictModes no
UsePAM no
"""


class Server:
    def __init__(self, folder):
        self.folder = folder
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        for key in "host", "user", "stranger":
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
        (folder / "known").write_text(f"[127.0.0.1]:{self.port} {(folder / 'host.pub').read_text()}")
        (folder / "banner").write_text("Welcome to the lab.\n")
        (folder / "config").write_text(CONFIG.format(port=self.port, folder=folder))
        if os.getuid() == 0:  # sshd then needs this folder, which its service would make
            os.makedirs("/run/sshd", exist_ok=True)

    def start(self):
        log = self.folder / "log"
        log.write_text("")
        self.process = subprocess.Popen([SSHD, "-D", "-f", self.folder / "config", "-E", log])
        wait_until(lambda: "Server listening" in log.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None, log.read_text()

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def via(self, *options, key="user", **environment):
        ssh = ["ssh", "-F", "none", "-p", str(self.port), "-i", f"{self.folder}/{key}", "-o", "IdentitiesOnly=yes",
               "-o", "IdentityAgent=none", "-o", f"UserKnownHostsFile={self.folder}/known", *options, "127.0.0.1"]
        return ["--via", shlex.join([*ssh, shlex.join(far_litmus(OCL_ICD_VENDORS=POCL, **environment))])]


@pytest.fixture
def server(tmp_path):
    if not SSHD:
        pytest.skip("needs openssh-server")
    server = Server(tmp_path)
    server.start()
    yield server
    server.stop()


def test_a_family_is_cut_off_and_resumed(server):
    family = ["--family", "R", *QUICK, *SAVED]
    link = server.via(**stuck_driver(after=100))
    with subprocess.Popen([LITMUS, "run", *family, *link], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True) as process:
        wait_until_stuck()
        far_side = descendants(server.process.pid)
        sessions = [pid for pid in far_side if Path(f"/proc/{pid}/comm").read_text().startswith("sshd")]
        server.stop()
        os.kill(sessions[-1], signal.SIGKILL)
        wait_until(lambda: '"incident"' in Path("out.jsonl").read_text())
        process.terminate()  # It would wait a minute for the server.
        said = process.communicate()[0]
    assert process.returncode == 3 and "was cut off: the link" in said and "the driver" not in said, said
    wait_until(lambda: not any(map(is_alive, far_side)))
    [header], [loss] = saved("run"), saved("incident")
    assert loss["kind"] == "link-lost" and loss["test"] in header["hashes"]
    before = saved("test")
    assert 0 < len(before) < len(header["hashes"])

    Path("stuck").unlink()
    server.start()
    done = run(*family, *link)
    assert done.status in (0, 4), done  # 4: a busy machine shows nothing
    tests = saved("test")
    assert tests[:len(before)] == before and sorted(test["hash"] for test in tests) == sorted(header["hashes"])
    assert {test["verdict"] for test in tests} <= {"pass", "inconclusive", "skip"}
    assert tests[-1]["hash"] == loss["test"] and tests[-1]["instances"] >= 2000
    assert litmus("report", "out.jsonl").status == done.status


def test_a_fault_at_the_far_end_is_caught_and_replayed(server):
    link = server.via(**WRONG_STORE)
    done = run("SB+rlx", *QUICK, *SAVED, *link, OCL_ICD_VENDORS="/nowhere")
    assert done.status == 1 and done.test["verdict"] == "fail", done
    assert run("--replay", "out.jsonl", "SB+rlx", *link, OCL_ICD_VENDORS="/nowhere").status == 1


@pytest.mark.parametrize("options, key, said", [([], "stranger", "log in with a key"), (["-tt"], "user", "a terminal"),
                                                (["-n"], "user", "did not get its input")])
def test_a_login_that_will_not_do_is_named(server, options, key, said):
    done = litmus("devices", *server.via(*options, key=key))
    assert done.status == 3 and said in done.err and not done.out, done

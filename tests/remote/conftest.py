"""An sshd of the tests' own on loopback, with its own port, keys and config, and an `ssh` that knows only it."""

import contextlib
import getpass
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import psutil
import pytest
from harness import BUILD

SSHD = "/usr/sbin/sshd"


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


class Server:
    """`gpu` has Tilewright and `bare` has not. `stranger` has a key that it refuses, and `impostor` is not known."""

    def __init__(self, folder):
        self.folder, self.home, self.process = folder, folder / "home", None
        (self.home / ".local/bin").mkdir(parents=True)
        (self.home / ".local/bin/tilewright").symlink_to(BUILD / "bin/tilewright")
        for key in ("host", "user", "stranger"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
        with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
            self.port, bare = one.getsockname()[1], other.getsockname()[1]
        # Like a login: in the home folder, with a PATH that lacks ~/.local/bin.
        (folder / "login").write_text(
            'export HOME=$1 PATH=/usr/bin:/bin OMP_NUM_THREADS=1; cd "$HOME"\n'
            '[ ! -e banner ] || cat banner\nexec sh -c "$SSH_ORIGINAL_COMMAND"\n'
        )
        (folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{self.port}\nListenAddress 127.0.0.1:{bare}\nHostKey {folder}/host\n"
            f"AuthorizedKeysFile {folder}/user.pub\nPidFile none\nStrictModes no\nUsePAM no\nPermitUserRC no\n"
            f"PasswordAuthentication no\nKbdInteractiveAuthentication no\nForceCommand sh {folder}/login {self.home}\n"
            f"Match LocalPort {bare}\n  ForceCommand sh {folder}/login {folder}\n"
        )
        (folder / "known_hosts").write_text("test " + (folder / "host.pub").read_text())
        (folder / "ssh_config").write_text(
            f"Host bare\n  Port {bare}\nHost impostor\n  HostKeyAlias unknown\n  ControlPath {folder}/own\n"
            f"Host stranger\n  IdentityFile {folder}/stranger\n  ControlPath {folder}/own\n"
            f"Host !stranger *\n  IdentityFile {folder}/user\n"
            f"Host *\n  HostName 127.0.0.1\n  Port {self.port}\n  User {getpass.getuser()}\n  HostKeyAlias test\n"
            f"  UserKnownHostsFile {folder}/known_hosts\n  GlobalKnownHostsFile /dev/null\n  BatchMode yes\n"
            "  StrictHostKeyChecking yes\n  IdentitiesOnly yes\n  IdentityAgent none\n"
        )
        (folder / "bin").mkdir()
        (folder / "bin/ssh").write_text(
            f'#!/bin/sh\necho >>{folder}/calls\nexec {shutil.which("ssh")} -F {folder}/ssh_config "$@"\n'
        )
        (folder / "bin/ssh").chmod(0o700)
        (folder / "calls").touch()

    def start(self):
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)  # as root it insists on this, which its service would make
        started = self.log().count("Server listening")
        self.process = subprocess.Popen([SSHD, "-D", "-f", self.folder / "sshd_config", "-E", self.folder / "log"])
        eventually(lambda: self.log().count("Server listening") == started + 2, 20)

    def stop(self):
        """Cuts every connection too."""
        sessions = psutil.Process(self.process.pid).children(recursive=True)
        self.process.terminate()
        self.process.wait()
        for session in sessions:
            with contextlib.suppress(psutil.NoSuchProcess):
                if session.name().startswith("sshd"):
                    session.send_signal(signal.SIGKILL)

    def log(self):
        return (self.folder / "log").read_text() if (self.folder / "log").exists() else ""

    def calls(self):
        return (self.folder / "calls").stat().st_size


@pytest.fixture
def server(monkeypatch):
    with tempfile.TemporaryDirectory(prefix="tw") as folder:  # a short name, for the sockets in it
        server = Server(Path(folder))
        monkeypatch.setenv("PATH", f"{folder}/bin:{os.environ['PATH']}")
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        monkeypatch.setenv("XDG_CACHE_HOME", f"{folder}/cache")
        monkeypatch.delenv("TILEWRIGHT_REMOTE_PROGRAM", raising=False)
        server.start()
        yield server
        server.stop()

"""The action's install step, against a release served from the loopback interface."""

from __future__ import annotations

import functools
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import unittest
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import prebuilt

BINARY = "the release's binary"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


class Install(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.root)
        self.source = self.root / "source"
        for folder in ("action", "packaging"):
            shutil.copytree(prebuilt.PROJECT / folder, self.source / folder)
        (self.source / "Cargo.toml").write_text('version = "1.2.3"\nrust-version = "1.95"\n')
        self.release = self.root / "owner/name/releases/download/v1.2.3"
        self.release.mkdir(parents=True)
        for tag in prebuilt.PLATFORM_TAGS.values():
            name = f"truthmark-1.2.3-py3-none-{tag.replace('.*', '2_28')}.whl"
            with zipfile.ZipFile(self.release / name, "w") as wheel:
                wheel.writestr("truthmark-1.2.3.data/scripts/truthmark", BINARY)
        script = self.source / "packaging/prebuilt.py"
        subprocess.check_call([sys.executable, script, "manifest", self.release])

        handler = functools.partial(QuietHandler, directory=str(self.root))
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)

    def installed(self) -> str | None:
        """The binary that the step installed. Without one, the step must ask for a build."""
        variables = {
            "ACTION_REPOSITORY": "owner/name",
            "GITHUB_ACTION_PATH": str(self.source),
            "GITHUB_PATH": str(self.root / "path"),
            "GITHUB_SERVER_URL": f"http://127.0.0.1:{self.server.server_port}",
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
            "RUNNER_ARCH": "X64",
            "RUNNER_OS": "Linux",
            "RUNNER_TEMP": str(self.root),
        }
        step = ["bash", str(self.source / "action/install.sh")]
        outputs = subprocess.run(step, env=variables, capture_output=True, text=True, check=True)
        binary = Path((self.root / "path").read_text().strip(), "truthmark")
        if os.access(binary, os.X_OK):
            self.assertEqual(outputs.stdout, "")
            return binary.read_text()
        self.assertRegex(outputs.stdout, r"^key=truthmark-Linux-X64-\w+\ntoolchain=1.95\n$")
        return None

    def test_the_same_source_gets_the_binary_whatever_its_line_endings(self) -> None:
        manifest = self.source / "Cargo.toml"
        manifest.write_bytes(manifest.read_bytes().replace(b"\n", b"\r\n"))
        self.assertEqual(self.installed(), BINARY)

    def test_other_source_is_built(self) -> None:
        (self.source / "Cargo.lock").write_text("later")
        self.assertIsNone(self.installed())

    def test_a_damaged_wheel_is_not_used(self) -> None:
        for wheel in self.release.glob("*.whl"):
            wheel.write_bytes(wheel.read_bytes() + b" ")
        self.assertIsNone(self.installed())

    def test_with_no_release_it_is_built(self) -> None:
        shutil.rmtree(self.release)
        self.assertIsNone(self.installed())


class Address(unittest.TestCase):
    def test_each_form_of_a_clones_url_leads_to_the_same_release(self) -> None:
        for url in (
            "https://user:secret@forge.example/o/n.git",
            "git@forge.example:o/n",
            "ssh://git@forge.example/o/n.git/",
        ):
            self.assertRegex(prebuilt.release_url(url), r"^https://forge.example/o/n/releases/")
        self.assertRaises(ValueError, prebuilt.release_url, "../truthmark")

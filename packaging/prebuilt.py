"""Finds the release's wheel for this very source, so that nobody has to compile it.

    prebuilt.py source-id              Print the digest of the source
    prebuilt.py manifest FOLDER        List the wheels in FOLDER, for a release
    prebuilt.py install URL FOLDER     Put the binary from the repository at URL into FOLDER

A release counts only if it was built from the same source. So a pinned commit gets the release's
binary, and a branch that has moved on since does not.
"""

from __future__ import annotations

import hashlib
import io
import json
import platform
import re
import sys
import zipfile
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

PROJECT = Path(__file__).resolve().parents[1]
MANIFEST = "wheels.json"
TIMEOUT_SECONDS = 60

# What `download` raises if there is no usable wheel.
UNAVAILABLE = (HTTPException, LookupError, OSError, ValueError)

# The end of a wheel's name, by system and processor.
PLATFORM_TAGS = {
    ("darwin", "arm64"): r"macosx_.*_arm64",
    ("darwin", "x86_64"): r"macosx_.*_x86_64",
    ("linux", "aarch64"): r"manylinux_.*_aarch64",
    ("linux", "x86_64"): r"manylinux_.*_x86_64",
    ("win32", "amd64"): r"win_amd64",
}


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def source_id() -> str:
    files = [PROJECT / "Cargo.lock", PROJECT / "Cargo.toml"]
    files += [*(PROJECT / "crates").rglob("*"), *(PROJECT / "plugins").rglob("*")]
    # A checkout on Windows may have other line endings.
    digests = {
        file.relative_to(PROJECT).as_posix(): sha256(file.read_bytes().replace(b"\r\n", b"\n"))
        for file in files
        if file.is_file()
    }
    return sha256(json.dumps(digests, sort_keys=True).encode())


def release_url(repository: str) -> str:
    """From a clone's URL, as in `https://host/owner/name.git` or `git@host:owner/name`."""
    over_https = re.sub(r"^(?:ssh://)?git@([^:/]+)[:/]", r"https://\1/", repository)
    parts = re.fullmatch(r"(https?://)(?:[^/]*@)?(.+?)(?:\.git)?/?", over_https)
    if parts is None:
        raise ValueError("the repository is not on a server")
    manifest = (PROJECT / "Cargo.toml").read_text("utf-8")
    version = re.findall(r'^version = "(.+)"', manifest, re.MULTILINE)[0]
    return f"{parts[1]}{parts[2]}/releases/download/v{version}"


def download(repository: str) -> tuple[str, bytes]:
    """The name and content of the wheel for this source and this machine."""
    release = release_url(repository)

    def get(name: str) -> bytes:
        with urlopen(f"{release}/{name}", timeout=TIMEOUT_SECONDS) as response:
            return bytes(response.read())

    manifest = json.loads(get(MANIFEST))
    if manifest["source"] != source_id():
        raise ValueError("the source differs from the release's")
    tag = PLATFORM_TAGS.get((sys.platform, platform.machine().lower()))
    if sys.platform == "linux" and platform.libc_ver()[0] != "glibc":
        tag = None
    for name, digest in manifest["wheels"].items():
        if tag and re.fullmatch(rf"truthmark-[\w.-]+-{tag}\.whl", name):
            wheel = get(name)
            if sha256(wheel) != digest:
                raise ValueError(f"{name} does not match its checksum")
            return name, wheel
    raise ValueError("the release has no wheel for this machine")


def install(repository: str, folder: Path) -> None:
    with zipfile.ZipFile(io.BytesIO(download(repository)[1])) as wheel:
        [member] = [name for name in wheel.namelist() if ".data/scripts/" in name]
        binary = folder / Path(member).name
        folder.mkdir(parents=True, exist_ok=True)
        binary.write_bytes(wheel.read(member))
        binary.chmod(0o755)


def write_manifest(folder: Path) -> None:
    wheels = {file.name: sha256(file.read_bytes()) for file in sorted(folder.glob("*.whl"))}
    (folder / MANIFEST).write_text(json.dumps({"source": source_id(), "wheels": wheels}, indent=2))


def main(arguments: list[str]) -> None:
    if arguments == ["source-id"]:
        print(source_id())
    elif len(arguments) == 2 and arguments[0] == "manifest":
        write_manifest(Path(arguments[1]))
    elif len(arguments) == 3 and arguments[0] == "install":
        try:
            install(arguments[1], Path(arguments[2]))
        except UNAVAILABLE as cause:
            sys.exit(f"No prebuilt truthmark: {cause}")
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1:])

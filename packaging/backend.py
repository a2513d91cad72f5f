"""The wheel's build backend: a release's own wheel if this source has one, or else maturin's."""

from __future__ import annotations

import subprocess
from pathlib import Path
from typing import Any

import maturin

import prebuilt

build_sdist = maturin.build_sdist
get_requires_for_build_sdist = maturin.get_requires_for_build_sdist
get_requires_for_build_wheel = maturin.get_requires_for_build_wheel


def build_wheel(wheel_directory: str, config_settings: Any = None, *_: Any, **__: Any) -> str:
    try:
        ask = ["git", "config", "--file", ".git/config", "remote.origin.url"]
        name, wheel = prebuilt.download(subprocess.check_output(ask, text=True).strip())
    except (subprocess.CalledProcessError, *prebuilt.UNAVAILABLE) as cause:
        print(f"No prebuilt truthmark, so it is built from source: {cause}")
        return str(maturin.build_wheel(wheel_directory, config_settings))
    Path(wheel_directory, name).write_bytes(wheel)
    return name

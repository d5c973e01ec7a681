"""Puts the seam binary into the wheel, as a script.

The release names a binary that it has built with SEAM_WHEEL_BINARY, and its platform with SEAM_WHEEL_TARGET,
as in linux/amd64. Otherwise Go builds one from this clone.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The binary is static, so any C library will do. Go itself needs macOS 12.
PLATFORM_TAGS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


class BinaryHook(BuildHookInterface):
    def initialize(self, version, build_data):
        self.scratch = tempfile.TemporaryDirectory()
        if "SEAM_WHEEL_BINARY" in os.environ:
            binary, target = Path(os.environ["SEAM_WHEEL_BINARY"]), os.environ["SEAM_WHEEL_TARGET"]
        else:
            binary, target = self.build_binary()
        build_data["shared_scripts"][str(binary)] = "seam.exe" if target.startswith("windows/") else "seam"
        build_data["pure_python"] = False
        if target in PLATFORM_TAGS:
            build_data["tag"] = f"py3-none-{PLATFORM_TAGS[target]}"
        else:
            build_data["infer_tag"] = True

    def finalize(self, version, build_data, artifact_path):
        self.scratch.cleanup()

    def build_binary(self):
        clone, binary = Path(self.root).parent.parent, Path(self.scratch.name, "seam")
        if shutil.which("go") is None or not (clone / "go.mod").exists():
            raise RuntimeError("building seam-review takes Go and a whole clone of seam; a wheel from a release needs neither")
        environment = {**os.environ, "CGO_ENABLED": "0"}
        subprocess.run(["go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, "."], cwd=clone, env=environment, check=True)
        target = subprocess.check_output(["go", "env", "GOOS", "GOARCH"], cwd=clone, text=True)
        return binary, "/".join(target.split())

"""The build hook: compiles the kernels for this machine, so that no user's first run has to."""

from __future__ import annotations

import compileall
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PREBUILT = "matclust/_runtime/prebuilt"


class PrebuildHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            folder = str(Path(self.root, PREBUILT))
            compileall.compile_dir(Path(self.root, "matclust"), quiet=2)  # As pip does for a wheel.
        else:
            folder = self._scratch.name
            if Path(self.root, PREBUILT).is_dir():  # What an editable install has is reused.
                shutil.copytree(Path(self.root, PREBUILT), folder, dirs_exist_ok=True)
            build_data["force_include"][folder] = PREBUILT
            build_data.update(pure_python=False, infer_tag=True)
        command = [sys.executable, "-m", "matclust._warm_up", folder]
        if subprocess.run(command, cwd=self.root, stdin=subprocess.DEVNULL).returncode:
            self.app.display_warning("Some kernels are not prebuilt. They compile on first use.")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()

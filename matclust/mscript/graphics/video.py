"""VideoWriter. There is no video encoder here, so the frames become an animated GIF."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

import numpy as np

from matclust.mscript.library import paths
from matclust.mscript.library._args import method_only
from matclust.mscript.session import Session
from matclust.mscript.values import Object, StructArray, Value, to_float, to_text


class VideoWriter(Object):
    """Collects frames, and writes them when it is closed."""

    class_name = "VideoWriter"

    def __init__(self, name: Value, profile: Value = "") -> None:
        self.name = f"{os.path.splitext(to_text(name))[0]}.gif"
        self.settings: dict[str, Value] = {"FrameRate": 30.0, "Quality": 75.0}
        self.frames: list[Any] = []

    def get(self, name: str) -> Value:
        return self.settings[name] if name in self.settings else super().get(name)

    def set(self, name: str, value: Value) -> Value:
        self.get(name)
        self.settings[name] = to_float(value)
        return self

    def method(self, name: str) -> Callable[..., Any] | None:
        return getattr(VideoWriter, name) if name in ("open", "writeVideo", "close") else None

    def open(self) -> None:
        """Start afresh."""
        self.frames = []

    def writeVideo(self, frames: Value, *, session: Session) -> None:
        """Add an image, or frames from `getframe`."""
        from PIL import Image

        for frame in frames.items() if type(frames) is StructArray else [frames]:
            pixels = session.call("im2uint8", frame["cdata"] if type(frame) is dict else frame)[0]
            image = Image.fromarray(np.ascontiguousarray(pixels)).convert("RGB")
            self.frames.append(image.quantize(method=Image.Quantize.FASTOCTREE))

    def close(self, *, session: Session) -> None:
        """Write the file."""
        if not self.frames:
            return
        (first, *rest), self.frames = self.frames, []
        timing = {"duration": 1000 / self.settings["FrameRate"], "loop": 0}
        with paths.replacing(session, self.name) as scratch:
            first.save(scratch, "gif", save_all=True, append_images=rest, **timing)
        session.notice(
            f"A video cannot be written, so {self.name} was.",
            f"无法写入视频，已改为写入 {self.name}。",
        )


FUNCTIONS = method_only("VideoWriter", ["writeVideo"])

"""What MATLAB prints for a value."""

from matclust.mscript.display.layout import disp_text, echo_text

__all__ = ["disp_text", "echo_text"]

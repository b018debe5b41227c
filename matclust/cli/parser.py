"""The argument parser: its mistakes are one line, and its help can be in Chinese."""

from __future__ import annotations

import argparse
import re
from typing import Any, NoReturn

from matclust._compat.tables import width
from matclust.cli.languages import in_chinese
from matclust.errors import InputError


class Parser(argparse.ArgumentParser):
    """Raises its errors, so that they are told as every other is."""

    def error(self, message: str) -> NoReturn:
        raise InputError("matclust:Usage", f"{message.rstrip('.')}. See {self.prog} --help.")


class ChineseHelp(argparse.HelpFormatter):
    """Translates each piece of the help as it is laid out."""

    def add_usage(self, usage: Any, actions: Any, groups: Any, prefix: str | None = None) -> None:
        super().add_usage(usage, actions, groups, "用法: " if prefix is None else prefix)

    def start_section(self, heading: str | None) -> None:
        super().start_section(heading and in_chinese(heading))

    def _get_help_string(self, action: argparse.Action) -> str:
        return in_chinese(action.help or "")

    def _fill_text(self, text: str, room: int, indent: str) -> str:
        return "\n".join(indent + line for line in self._split_lines(in_chinese(text), room))

    def _split_lines(self, text: str, room: int) -> list[str]:
        """A Chinese character fills two columns, and a line may break before any of them."""
        lines = [""]
        for piece in re.findall(r"（?(?:[!-~]+|\S)[，。；：、）？]* ?", text):
            if lines[-1] and width(lines[-1] + piece.rstrip()) > room:
                lines.append("")
            lines[-1] += piece
        return [line.rstrip() for line in lines]

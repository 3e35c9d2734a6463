"""The package as a board gets it: the files in package.json, as source or as bytecode."""

import json
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".ci" / "tools"
MICROPYTHON = TOOLS / "micropython" / "bin" / "micropython"
BOARD = TOOLS / "board" / "micropython"  # with 32-bit pointers and floats
BOARD_FILES = [path for path, _ in json.loads((ROOT / "package.json").read_text())["urls"]]


def install(folder, compiled):
    for name in BOARD_FILES:
        target = Path(folder, name)
        target.parent.mkdir(parents=True, exist_ok=True)
        if compiled:
            command = [MICROPYTHON.with_name("mpy-cross"), name, "-o", target.with_suffix(".mpy")]
            subprocess.run(command, cwd=ROOT, check=True)
        else:
            shutil.copy(ROOT / name, target)
    return folder


def run_in_heap(folder, script, kilobytes, program=MICROPYTHON):
    """Run a script with only the built-in modules and those in the folder."""
    command = [program, "-X", f"heapsize={kilobytes}K", script]
    environment = {"MICROPYPATH": str(folder)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)

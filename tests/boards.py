"""The package as a board gets it: the files of an install, as source or as bytecode."""

import json
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".ci" / "tools"
MICROPYTHON = TOOLS / "micropython" / "bin" / "micropython"  # the latest, with 64 bits
# Builds that stand in for boards. All have 32-bit pointers.
BOARDS = {
    name: TOOLS / "boards" / name / "micropython"
    for name in ("pico", "samd51", "esp8266", "circuitpython")
}
BOARD = BOARDS["pico"]
LISTS = {
    "live": ROOT / "docs" / "boards" / "live.json",
    "fits": ROOT / "docs" / "boards" / "fits.json",
    "everything": ROOT / "package.json",
}
FILES = {
    name: [path for path, _ in json.loads(listed.read_text())["urls"]]
    for name, listed in LISTS.items()
}
# In flash a file takes whole blocks. A folder is counted as one.
BLOCK_KB = 4


def install(folder, compiled, which="everything"):
    for name in FILES[which]:
        target = Path(folder, name)
        target.parent.mkdir(parents=True, exist_ok=True)
        if compiled:
            command = [MICROPYTHON.with_name("mpy-cross"), name, "-o", target.with_suffix(".mpy")]
            subprocess.run(command, cwd=ROOT, check=True)
        else:
            shutil.copy(ROOT / name, target)
    return folder


def flash_kb(folder):
    """Return the flash that the package in this folder takes."""
    package = Path(folder, "linreg_pure")
    blocks = 0
    for path in [package, *package.rglob("*")]:
        blocks += 1 if path.is_dir() else -(-path.stat().st_size // (BLOCK_KB * 1024))
    return blocks * BLOCK_KB


def run_in_heap(folder, script, kilobytes, program=MICROPYTHON, *arguments):
    """Run a script with only the built-in modules and those in the folder."""
    command = [program, "-X", f"heapsize={kilobytes}K", script, *arguments]
    environment = {"MICROPYPATH": ".:.frozen"}  # a board allows only short paths
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)

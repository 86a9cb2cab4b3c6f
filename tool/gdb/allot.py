"""The gdb command `allot inspect`. Load it with `source allot-gdb.py`."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import List, Set

import gdb

# An arena shows its chunks one at a time, so finding all of the memory can take many rounds.
MOST_ROUNDS = 256
# This file lies beside the tool in a build, and in share/allot when installed.
HERE = Path(__file__).resolve().parent
TOOL = shutil.which(HERE / "allot") or shutil.which(HERE / "../../bin/allot") or "allot"


def run_tool(arguments: List[str]) -> str:
    try:
        result = subprocess.run([TOOL, "inspect", *arguments], capture_output=True, text=True)
    except OSError as error:
        raise gdb.GdbError(f"cannot run {TOOL}: {error.strerror}")
    if result.returncode not in (0, 1):
        raise gdb.GdbError(result.stderr.strip())
    return result.stdout


def is_process() -> bool:
    try:
        return "0x" in gdb.execute("info proc mappings", to_string=True)
    except gdb.error:
        return False


def dump_core(directory: Path) -> List[str]:
    path = directory / "core"
    try:
        gdb.execute(f"gcore {path}", to_string=True)
    except gdb.error:
        return registers_options()
    return [str(path)]


def registers_option(thread: gdb.InferiorThread) -> str:
    thread.switch()
    frame = gdb.newest_frame()
    names = ["pc", "sp", *(register.name for register in frame.architecture().registers("general"))]
    values = [frame.read_register(name) for name in names]
    numbers = [
        int(value) % 256**value.type.sizeof
        for value in values
        if value.type.strip_typedefs().code in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_PTR)
        and not value.is_optimized_out
    ]
    return "--registers=" + ",".join(f"{number:x}" for number in numbers)


def registers_options() -> List[str]:
    """Of each core, or of each task if the gdb server knows the kernel."""
    thread, frame = gdb.selected_thread(), gdb.selected_frame()
    try:
        return [registers_option(each) for each in gdb.selected_inferior().threads()]
    finally:
        thread.switch()
        frame.select()


def dump_range(directory: Path, line: str) -> List[str]:
    """A range that cannot be read is left out, and the report says what that costs."""
    start, end = (int(word, 16) for word in line.split())
    path = directory / f"{start:x}-{end:x}.bin"
    try:
        path.write_bytes(gdb.selected_inferior().read_memory(start, end - start).tobytes())
    except gdb.MemoryError:
        return []
    return [f"{path}@{start:#x}"]


def dump_target(directory: Path, options: List[str]) -> List[str]:
    """Asks the tool what the dump lacks until there is nothing new to read."""
    # On bare metal, gcore guesses the stack's extent by unwinding. From a fault handler it can go
    # on to read gigabytes, peripherals included.
    dumps = dump_core(directory) if is_process() else registers_options()
    tried: Set[str] = set()
    for _ in range(MOST_ROUNDS):
        missing = set(run_tool([*dumps, *options, "--list-missing"]).splitlines()) - tried
        if not missing:
            break
        tried |= missing
        for line in sorted(missing):
            dumps += dump_range(directory, line)
    return dumps


class Inspect(gdb.Command):
    """Dump the stopped target's RAM, and say whether its allocators are healthy.
Usage: allot inspect [OPTION...]
The options are those of the `allot inspect` program, such as --wanted SIZE and --json."""

    def __init__(self) -> None:
        super().__init__("allot inspect", gdb.COMMAND_DATA, gdb.COMPLETE_FILENAME)

    def invoke(self, argument: str, from_tty: bool) -> None:
        self.dont_repeat()
        program = gdb.current_progspace().filename
        if program is None or gdb.selected_thread() is None:
            raise gdb.GdbError("allot inspect needs the program's ELF file, and a stopped target")
        options = ["--elf", program]
        with tempfile.TemporaryDirectory() as directory:
            dumps = dump_target(Path(directory), options)
            gdb.write(run_tool([*dumps, *options, *gdb.string_to_argv(argument)]))


class Allot(gdb.Command):
    """Commands for Allot's allocators and FreeRTOS's heap_4 and heap_5."""

    def __init__(self) -> None:
        super().__init__("allot", gdb.COMMAND_DATA, prefix=True)


Allot()
Inspect()

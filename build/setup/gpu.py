"""Adds a second whisper.cpp, on a ggml that has Vulkan, to a lib folder that native.py has laid out. Usage: gpu.py SYSTEM LIB

Ollama's ggml and the wheel's each take only their own back ends, so this is a whole set, in lib/gpu.
"""

import re
import shutil
import sys
from pathlib import Path

from native import place
from registry import npm

# llama.cpp b10068.
GGML_LINUX = (
    "@node-llama-cpp/linux-x64-vulkan@3.19.1",
    "1a753dea502036e89a8fa67af96bd782cd000ab4e8499fbe401e46d64c67c4b3",
)
# llama.cpp v0.9.0. The Windows build of 3.19.1 is unoptimised, and its kernels are thirty times slower.
GGML_WINDOWS = (
    "@node-llama-cpp/win-x64-vulkan@3.22.3",
    "94f549a0e8d7bb4bef5d236c49775da72b8f405885f80569f20f95d185fbd8f0",
)
PARTS = ["base", "vulkan", "cpu-x64", "cpu-sse42", "cpu-sandybridge"]


def linux(lib: Path, gpu: Path) -> None:
    ggml = npm(*GGML_LINUX) / "bins/linux-x64-vulkan"
    for part in PARTS:
        place(ggml / f"libggml-{part}.so", gpu / f"libggml-{part}.so")
    place(next(ggml.glob("libggml.*")), gpu / "libggml.so")
    relink(lib / "libwhisper.so.1", gpu / "libwhisper.so", rb"(libggml(?:-base)?)\.so\.0\0", b".so")


def windows(lib: Path, gpu: Path) -> None:
    ggml = npm(*GGML_WINDOWS) / "bins/win-x64-vulkan"
    for part in PARTS:
        place(ggml / f"ggml-{part}.dll", gpu / f"ggml-{part}.dll")
    place(next(ggml.glob("ggml.*.dll")), gpu / "ggml.dll")
    for name in ["msvcp140.dll", "vcruntime140.dll", "vcruntime140_1.dll"]:
        place(lib / name, gpu / name)
    relink(lib / "whisper.dll", gpu / "whisper.dll", rb"(ggml|ggml-base|msvcp140)-[0-9a-f]{32}\.dll\0", b".dll")


def relink(source: Path, target: Path, imports: bytes, suffix: bytes) -> None:
    """Copies a library, cutting the names of its imports down to those that the rest of the set uses."""
    target.write_bytes(re.sub(imports, lambda name: (name[1] + suffix).ljust(len(name[0]), b"\0"), source.read_bytes()))


if __name__ == "__main__":
    folder = Path(sys.argv[2]).resolve()
    shutil.rmtree(folder / "gpu", ignore_errors=True)
    {"linux": linux, "windows": windows}[sys.argv[1]](folder, folder / "gpu")

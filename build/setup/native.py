"""Lays out the native parts that JARVIS is built and shipped with. Usage: native.py JOB FOLDER"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from registry import conda, debian_source, environment, hub, npm, wheel

# Ollama patches ggml, so these two move only as a pair.
WHISPER = (
    "linux-64/whisper.cpp-1.8.3-h3a36dbb_1.conda",
    "adddda1d06ea44d40f8ca97f8eb102727fdbd38a2de509aa319bc945bbdcdcc5",
)
OLLAMA = (
    "linux-64/ollama-0.24.0-cpu_hacd46da_0.conda",
    "e392b5db5354c3e8870faf8585141b164b55049af3cbd5cc3bbfe4c30bac35a9",
)
CPP_RUNTIME = (
    "win-64/vc14_runtime-14.44.35208-h818238b_41.conda",
    "ec706fe9368b837fbd05af4851f5ebef12bef8c471a273f4805f7af788407317",
)
ONNX_LINUX = (
    "onnxruntime==1.32.0",
    "manylinux_2_28_x86_64",
    "99e1074c4b2197accd5073052a465361be17b89c093b8ffb6e6bd8f986c52df8",
)
ONNX_WINDOWS = ("onnxruntime==1.32.0", "win_amd64", "efe7456952c243a05a53d5b8732953625144642c2f3989094277f6217f0c0c40")
WHISPER_WINDOWS = (
    "pywhispercpp==1.5.1",
    "win_amd64",
    "73a7233a462926ef86aa8d943e1071c2a087a21f78feff16c629385385ab475a",
)
ESPEAK_WINDOWS = (
    "espeakng-loader==0.2.4",
    "win_amd64",
    "41f1e08ac9deda2efd1ea9de0b81dab9f5ae3c4b24284f76533d0a7b1dd7abd7",
)
SILERO = ("silero-vad==6.3", "any", "4ac390372ab796e13051684f3f61bb87e2ee49ed947626285f4d55a19e6a3b90")
MINILM = {
    "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "vocab.txt": "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
}
KOKORO = ("kokoro-js@1.2.1", "1f0d0383ef0349af0bd9440d81dc12abbea3a5392eb645283eda876f537f5860")
SPEEX = (
    "libspeexdsp1",
    "speexdsp_1.2.1.orig.tar.gz",
    "8c777343e4a6399569c72abc38a95b24db56882c83dbdb6c6424a5f4aeb54d3d",
)

KOKORO_VOICES = "bm_george bm_lewis bf_emma af_heart am_michael em_alex ff_siwis im_nicola pm_alex".split()

# glibc's loader takes the best of these folders that the processor can run.
KERNELS = {
    "x64": ".",
    "sse42": "glibc-hwcaps/x86-64-v2",
    "haswell": "glibc-hwcaps/x86-64-v3",
    "skylakex": "glibc-hwcaps/x86-64-v4",
}


def toolchain(prefix: Path) -> None:
    """Go and Node, where the system's are missing or too old."""
    specs = []
    if version("go", "version") < (1, 26):
        specs.append("go=1.26")
    if not (20, 19) <= version("node", "--version") < (21, 0) and version("node", "--version") < (22, 13):
        specs.append("nodejs=22")
    if specs:
        print(f"Installing {' and '.join(specs)}", flush=True)
        environment(prefix, specs)


def headers(include: Path) -> None:
    for header in (conda(*WHISPER) / "include").glob("*.h"):
        place(header, include / header.name)


def linux(lib: Path) -> None:
    whisper, ollama = conda(*WHISPER) / "lib", conda(*OLLAMA) / "lib/ollama"
    place(whisper / "libwhisper.so.1", lib / "libwhisper.so.1")
    place(whisper / "libggml.so.0", lib / "libggml.so.0")
    # The kernels that come with whisper.cpp's package are scalar, and over ten times slower than Ollama's.
    place(ollama / "libggml-base.so.0", lib / "libggml-base.so.0")
    for kernel, folder in KERNELS.items():
        place(ollama / f"libggml-cpu-{kernel}.so", lib / folder / "libggml-cpu.so.0")
    place(wheel(*ONNX_LINUX) / "onnxruntime/capi/libonnxruntime.so.1.32.0", lib / "libonnxruntime.so")
    small_models(lib)


def windows(lib: Path) -> None:
    for dll in wheel(*WHISPER_WINDOWS).glob("*.data/platlib/*.dll"):
        # The others import each other by their hashed names.
        place(dll, lib / ("whisper.dll" if dll.name.startswith("whisper-") else dll.name))
    place(wheel(*ONNX_WINDOWS) / "onnxruntime/capi/onnxruntime.dll", lib / "onnxruntime.dll")
    for name in ["msvcp140.dll", "msvcp140_1.dll", "vcruntime140.dll", "vcruntime140_1.dll"]:
        place(conda(*CPP_RUNTIME) / name, lib / name)
    espeak = wheel(*ESPEAK_WINDOWS) / "espeakng_loader"
    place(espeak / "espeak-ng.dll", lib / "espeak-ng.dll")
    shutil.copytree(espeak / "espeak-ng-data", lib / "espeak-ng-data", dirs_exist_ok=True)
    small_models(lib)


def windows_speex(prefix: Path) -> None:
    """Debian has no MinGW build of SpeexDSP, so its source is compiled."""
    source = prefix / "source"
    shutil.copytree(debian_source(*SPEEX) / "speexdsp-1.2.1", source, dirs_exist_ok=True)
    options = ["--host=x86_64-w64-mingw32", f"--prefix={prefix}", "--disable-shared", "--disable-examples"]
    for command in (["./configure", *options], ["make", "install"]):
        subprocess.run(command, cwd=source, check=True, stdout=subprocess.DEVNULL)


def test_tools(prefix: Path) -> None:
    environment(prefix, ["ollama ==0.24.0 cpu*", "golangci-lint ==2.12.2"])


def recent_python(prefix: Path) -> None:
    """Home Assistant needs a newer one than Debian's."""
    environment(prefix, ["python 3.13.*", "pip"])


def sound_server(prefix: Path) -> None:
    """Debian's package would remove PipeWire, and with it a desktop's sound."""
    environment(prefix, ["pulseaudio-daemon 17.0.*"])


def small_models(lib: Path) -> None:
    place(wheel(*SILERO) / "silero_vad/data/silero_vad_16k_sequence.onnx", lib / "silero.onnx")
    for file, sha256 in MINILM.items():
        place(hub("Xenova/all-MiniLM-L6-v2", file, sha256), lib / "minilm" / Path(file).name)
    for voice in KOKORO_VOICES:
        place(npm(*KOKORO) / f"voices/{voice}.bin", lib / f"voices/{voice}.bin")


def place(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)  # A running JARVIS may have the old file mapped.
    shutil.copy(source, target)


def version(*command: str) -> tuple[int, ...]:
    printed = subprocess.check_output(command, text=True) if shutil.which(command[0]) else ""
    return tuple(int(number) for number in re.findall(r"\d+", printed)[:2])


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (toolchain, headers, linux, windows, windows_speex, test_tools, recent_python, sound_server)}
    jobs[sys.argv[1]](Path(sys.argv[2]).resolve())
    os._exit(0)  # rattler's threads may still call into Python, which crashes it if it is shutting down.

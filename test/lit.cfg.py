"""The lit suite: `lit [-Dbuild=DIR] [-Dcuda_include=DIR] test/...`.

A GPU machine needs only lit, FileCheck and a copy of the build folder.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

source = Path(__file__).resolve().parent
build = Path(lit_config.params.get("build", source.parent / "build")).resolve()
paths_file = build / "test" / "paths.json"
paths = json.loads(paths_file.read_text()) if paths_file.exists() else {}
paths.update(lit_config.params)
cuda_include = Path(paths.get("cuda_include", "/usr/local/cuda/include"))

config.name = "cublas-lint"
config.test_format = lit.formats.ShTest(execute_external=True)
config.test_source_root = str(source)
config.test_exec_root = str(build / "test")
config.suffixes = [".c", ".cpp", ".cu", ".test"]
config.excludes = {"Inputs", "Support"} | {
    unit.name for unit in source.rglob("*Test.cpp")
}

folders = [build / "bin"]
if llvm_bin := paths.get("llvm_bin"):
    # conda-forge keeps FileCheck and its like in libexec.
    folders += [llvm_bin, Path(llvm_bin).parent / "libexec" / "llvm"]
folders += [os.environ["PATH"], paths.get("clients")]
search_path = os.pathsep.join(str(folder) for folder in folders if folder)
config.environment.update(
    PATH=search_path,
    CUDA_PATH=str(cuda_include.parent),
    XDG_CACHE_HOME=str(build / "test" / "cache"),
    PYTHONDONTWRITEBYTECODE="1",
    GIT_CONFIG_GLOBAL=os.devnull,
    GIT_AUTHOR_NAME="test",
    GIT_AUTHOR_EMAIL="test@example.invalid",
    GIT_COMMITTER_NAME="test",
    GIT_COMMITTER_EMAIL="test@example.invalid",
)
# For the tests that run tools/dev: where its tools and compiled objects are kept.
config.environment["CCACHE_DIR"] = os.environ.get(
    "CCACHE_DIR", str(Path.home() / ".cache" / "ccache")
)
for name in ("HOME", "XDG_DATA_HOME", "CUBLAS_LINT_LLVM", "CUBLAS_LINT_TOOLS"):
    if name in os.environ:
        config.environment[name] = os.environ[name]


def has_gpu() -> bool:
    if not shutil.which("nvidia-smi"):
        return False
    listing = subprocess.run(["nvidia-smi", "-L"], capture_output=True, check=False)
    return listing.stdout.startswith(b"GPU ")


if has_gpu():
    config.available_features.add("gpu")
for program in (
    *("nvcc", "bear", "make", "dpkg-deb", "dpkg-shlibdeps", "cublas-clangd"),
    *("nvim", "emacs", "pre-commit", "act", "check-jsonschema"),
):
    if shutil.which(program, path=search_path):
        config.available_features.add(program)
if paths.get("llvm_bin", "").startswith("/usr/lib/"):
    config.available_features.add("llvm-from-apt")
# -Dslow adds the tests that build the project again.
if "slow" in paths:
    config.available_features.add("slow")
if subprocess.run("unshare -rn true", shell=True, capture_output=True).returncode == 0:
    config.available_features.add("network-namespaces")
for feature, probe in (
    ("mount-namespaces", "unshare -rm mount -t tmpfs none /tmp"),
    ("pip", "python3 -c 'import pip'"),
):
    if subprocess.run(probe, shell=True, capture_output=True).returncode == 0:
        config.available_features.add(feature)

substitutions = {
    "%check": [sys.executable, source / "Support" / "check.py"],
    "%snippet": [sys.executable, source / "Support" / "snippet.py"],
    "%publish": ["bash", source / "Support" / "publish.sh"],
    "%without": ["bash", source / "Support" / "without.sh"],
    "%python": [sys.executable],
    "%plugin": [build / "lib" / "cublas-tidy.so"],
    "%shim": [build / "lib" / "libcublas-shim.so"],
    "%cuda_include": [cuda_include],
    "%cuda_path": [cuda_include.parent],
    "%build": [build],
    "%root": [source.parent],
    "%cxx": [shutil.which(paths.get("cxx", "c++")) or "c++"],
    "%cc": [shutil.which(paths.get("cc", "cc")) or "cc"],
}
for feature, name in (("cuda12", "cuda12_include"), ("sarif-schema", "sarif_schema")):
    if name in paths:
        config.available_features.add(feature)
        substitutions[f"%{name}"] = [paths[name]]
for name, words in substitutions.items():
    command = shlex.join(map(str, words))
    if name == "%check":
        command += " --plugin=%plugin --cuda-include=%cuda_include --work=%t.check"
    config.substitutions.append((name + r"\b", command))

# Unpacks the test's split-file parts into $top/project and moves there. Like a
# user's project, it lies outside the checkout. It is removed when the test ends.
scratch = """top=$(mktemp -d) && trap 'rm -rf "$top"' EXIT && cd "$top"
if grep -q ^//--- %s; then split-file %s project; else mkdir project; fi
cd project"""
config.substitutions.append(("%scratch", scratch.replace("\n", " && ")))

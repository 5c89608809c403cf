#!/bin/sh
# Prints the path of a Python 3.13, which the layers' bytecode needs. Installs one under the tools folder if need be.
# Usage: find-python.sh UV TOOLS_FOLDER
set -eu
uv=$1
tools=$2

# A pyenv shim answers only when its version is named.
PYENV_VERSION=3.13 python3.13 -c 'import sys; print(sys.executable)' 2>/dev/null && exit
"$uv" python find --no-project --system 3.13 2>/dev/null && exit

if command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$tools/python" --channel conda-forge python=3.13 >&2
    echo "$tools/python/bin/python3.13"
else
    export UV_PYTHON_INSTALL_DIR="$tools/python"
    "$uv" python install --no-bin 3.13 >&2
    "$uv" python find --no-project --system 3.13
fi

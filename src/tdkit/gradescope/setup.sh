#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
umask 022
source=$(dirname "$(readlink -f "$0")")
runtime=$(dirname "$source")/tdkit-runtime
version=$(cat "$source/python-version")

# Student code runs as an unprivileged user, who must reach Python and its libraries, and never the tests.
chmod go-rwx "$source"
open_to_all() {
    local path
    path=$(readlink -f "$1")
    while [ "$path" != / ]; do
        [ $((0$(stat -c %a "$path") & 1)) = 1 ] || return 1
        path=$(dirname "$path")
    done
}
if open_to_all "$(dirname "$runtime")"; then
    mkdir -p "$runtime"
elif [ ! -d "$runtime" ]; then
    ln -sfn "$(mktemp -d /var/tmp/tdkit-runtime.XXXXXX)" "$runtime"
fi
runtime=$(readlink -f "$runtime")
chmod 755 "$runtime"

# The version that the course was proved on, for which the pinned libraries have wheels.
find_python() {
    local candidate program
    for candidate in {/usr/bin/,/usr/local/bin/,}python{"$version",3} "$runtime"/python/*/bin/python3; do
        program=$("$candidate" -c 'import sys
if "%d.%d" % sys.version_info[:2] == sys.argv[1]: print(sys._base_executable)' "$version" 2>/dev/null) || continue
        if [ -n "$program" ] && open_to_all "$program"; then
            echo "$program"
            return
        fi
    done
    return 1
}
system_package() {
    if command -v apt-get >/dev/null; then
        apt-get update -q && DEBIAN_FRONTEND=noninteractive apt-get install -qy "$@"
    else
        dnf install -qy "$@"
    fi
}
have_pip() { python3 -m pip --version >/dev/null 2>&1 || system_package python3-pip; }
install_python() {
    have_pip && python3 -m pip install -q --upgrade --target "$runtime/uv" uv &&
        "$runtime/uv/bin/uv" python install --no-bin --install-dir "$runtime/python" "$version"
}
if ! python=$(find_python); then
    install_python || system_package "python$version"
    python=$(find_python)
fi

"$python" -m venv --clear --without-pip "$runtime/env"
python=$runtime/env/bin/python
if "$python" -c 'import ensurepip' 2>/dev/null; then
    "$python" -m ensurepip >/dev/null
    pip=("$python" -m pip)
else
    # Debian and Ubuntu leave ensurepip out, and their own pip may be too old to serve another Python.
    have_pip
    python3 -m pip install -q --upgrade --target "$runtime/pip" pip
    pip=(env PYTHONPATH="$runtime/pip" "$python" -m pip)
fi
"${pip[@]}" install -q --no-compile -r "$source/requirements.txt"
cp -r --no-preserve=mode "$source/tdkit" "$("$python" -c 'import site; print(site.getsitepackages()[0])')"

# Each run starts from the image, so bytecode and the font cache are made now.
export HOME=$runtime/home
unset PYTHONDONTWRITEBYTECODE
mkdir -p "$HOME"
"$python" -P -c 'import IPython, gymnasium, matplotlib.pyplot'
# Grading the reference shows any fault here, in the build log, before a student meets it.
"$python" -P -m tdkit.gradescope "$source" --reference

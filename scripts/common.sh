# shellcheck shell=bash disable=SC2034
# What the scripts share. Sourced, never run.
set -euo pipefail

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
pg_config=${PG_CONFIG:-pg_config}

# Programs from conda-forge live outside the checkout, where the server's user can read them.
if [ "$(id -u)" = 0 ]; then
    tools=${AVIAFC_TOOLS:-/opt/aviafc-tools}
else
    tools=${AVIAFC_TOOLS:-$HOME/.cache/aviafc-tools}
fi

# The compiler that scripts/setup installs where the system's is older than GCC 16.
PATH=$tools/gcc/path:$PATH

# Started from make, a script must not pass make's own goals, variables and jobs to the next make.
unset MAKEFLAGS MAKELEVEL MFLAGS

die() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

# PostgreSQL refuses to run as root.
as_server() {
    if [ "$(id -u)" = 0 ]; then
        (cd / && setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups "$@")
    else
        "$@"
    fi
}

# The major version that pg_config belongs to.
pg_major() {
    "$pg_config" --version | sed 's/^PostgreSQL \([0-9]*\).*/\1/'
}

# Usage: install_extension DESTDIR. Each kind of build has a folder of its own.
install_extension() {
    local build
    build=$top/build/pg$(pg_major)${SANITIZE:+-sanitized}
    mkdir -p "$build"
    flock "$build" make -s -j"$(nproc)" -C "$build" -f ../../Makefile PG_CONFIG="$pg_config" \
        DESTDIR="$1" install >&2
}

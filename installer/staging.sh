# shellcheck shell=bash
# What make-archive and make-deb share. Sourcing it reads their arguments, and builds unless those name a build.

# shellcheck source=installer/setup.sh
source "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/setup.sh"

if [[ ${1:-} == --from && $# -ge 2 ]]; then
    build=$2
    shift 2
    prebuilt=yes
fi
if (($# > 1)) || [[ ${1:-} == -* ]]; then
    echo "usage: installer/${0##*/} [--from BUILD_FOLDER] [OUTPUT_FOLDER]" >&2
    exit 2
fi
[[ -v prebuilt ]] || set_up_and_build product
need_system_packages patchelf dpkg-dev >&2

# shellcheck disable=SC2034 # for the scripts that source this one
{
    output=${1:-$checkout/dist}
    version=$(cached CMAKE_PROJECT_VERSION)
    compression=${TILEWRIGHT_COMPRESSION:-6}
}
libtorch=$(cached TILEWRIGHT_LIBTORCH)
arrow=$(cached TILEWRIGHT_ARROW)
[[ -n $libtorch ]] || die "$build is not a build folder"
cuda=
if [[ $(patchelf --print-needed "$build/bin/tilewright-engine") == *libtorch_cuda* ]]; then
    cuda=$(libtorch_cuda "$libtorch")
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
umask 022

# stage PREFIX COMPONENT...
stage() {
    local component
    for component in "${@:2}"; do cmake --install "$build" --component "$component" --prefix "$1" >/dev/null; done
}

# Unlike a RUNPATH, an RPATH wins over the LD_LIBRARY_PATH of whichever environment is active.
search_in() { patchelf --force-rpath --set-rpath "$@"; }

# add_launcher PREFIX moves the engine to libexec/, behind the script that finds it a LibTorch.
add_launcher() {
    mkdir "$1/libexec"
    mv "$1/bin/tilewright-engine" "$1/libexec"
    sed -e "s/@RELEASE@/$(libtorch_release "$libtorch")/" -e "s/@CUDA@/$cuda/" \
        -e "s/@FETCHABLE_CUDA@/$(listed pip-libtorch | sed -nE 's/^nvidia-cuda-runtime==([0-9]+).*/\1/p')/" \
        "$installer/engine-launcher" >"$1/bin/tilewright-engine"
    chmod +x "$1/bin/tilewright-engine"
    cp "$installer/common.sh" "$installer/packages/pip-libtorch.txt" "$1/libexec"
}

# add_parquet PREFIX NOTICE_FOLDER adds the module, with Arrow's libraries in lib/codecs, if the build has it.
add_parquet() {
    [[ -n $arrow ]] || return 0
    stage "$1" parquet
    mkdir -p "$1/lib/codecs" "$2"
    strip "$1/lib/libtilewright_parquet.so"
    search_in "\$ORIGIN:\$ORIGIN/codecs" "$1/lib/libtilewright_parquet.so"
    cp "$arrow"/lib{arrow,parquet}.so.* "$1/lib/codecs"
    cp -r "$arrow"-*.dist-info/licenses "$2/apache-arrow"
}

# add_notices FOLDER PACKAGE...
add_notices() {
    local package
    mkdir -p "$1"
    for package in "${@:2}"; do cp "/usr/share/doc/$package/copyright" "$1/$package.txt"; done
    dpkg-query --show --showformat='${Package}: source package ${source:Package} ${source:Version}\n' "${@:2}" \
        >>"$1/SOURCES"
}

# Those of the libraries whose code is compiled into the programs.
add_inner_notices() { add_notices "$1" libcli11-dev libgloo-dev nlohmann-json3-dev; }

size_mib() { du --summarize --apparent-size --block-size=1M "$1" | cut -f1; }

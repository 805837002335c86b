# shellcheck shell=bash
# Installs what a build needs, configures it and builds it. Sourced by run, tests/run and staging.sh.

# shellcheck source=installer/packages.sh
source "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/packages.sh"
checkout=$(dirname "$installer")
preset=${TILEWRIGHT_PRESET:-optimised}
build=$checkout/build
[[ $preset == optimised ]] || build+=-$preset

# A variable of the build folder's CMake cache.
cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt" 2>/dev/null || true; }

# As many jobs as there are cores and memory for: a file with LibTorch's headers takes up to 1.5 GiB.
parallel_jobs() {
    local bytes limit jobs
    bytes=$(($(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo) * 1024))
    limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null) || true # a container's
    if [[ $limit =~ ^[0-9]+$ ]] && ((limit < bytes)); then bytes=$limit; fi
    jobs=$(env -u OMP_NUM_THREADS nproc)
    if ((bytes / (1536 << 20) < jobs)); then jobs=$((bytes / (1536 << 20))); fi
    echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((jobs > 0 ? jobs : 1))}"
}

# Sets `libtorch` to the chosen folder, or else to the wheel's.
need_libtorch() {
    local pins release
    mapfile -t pins < <(listed pip-libtorch)
    libtorch=${TILEWRIGHT_LIBTORCH-$(cached TILEWRIGHT_LIBTORCH)}
    if [[ -z $libtorch || (! -v TILEWRIGHT_LIBTORCH && $libtorch == */tilewright/python/lib/*) ]]; then
        need_python_packages "${pins[@]}"
        libtorch=$(site_packages)/torch
    fi
    libtorch=$(realpath --canonicalize-missing --no-symlinks "$libtorch")
    release=$(libtorch_release "$libtorch")
    [[ ${pins[0]} == "torch==$release."* ]] || die "TILEWRIGHT_LIBTORCH is $libtorch, which holds" \
        "${release:+LibTorch }${release:-no LibTorch}. Name the folder with the include/ and lib/ of ${pins[0]}," \
        "or set it to an empty value to have one fetched."
}

# Sets `arrow` to the chosen folder, or else to the wheel's. An empty choice builds without Parquet.
need_arrow() {
    arrow=${TILEWRIGHT_ARROW:-}
    [[ ! -v TILEWRIGHT_ARROW ]] || return 0
    need_python_packages "$(listed pip-arrow)"
    arrow=$(site_packages)/pyarrow
}

# Sets `nvcc`, fetching one for a machine that has a GPU and no toolkit. Leaves it empty where there is neither.
need_nvcc() {
    local pins toolkit candidate
    for candidate in "${CUDACXX:-}" "$(cached CMAKE_CUDA_COMPILER)" nvcc /usr/local/cuda/bin/nvcc; do
        # The fetched one is looked at below, since its installation may have been interrupted.
        nvcc=$(command -v "$candidate") && [[ $nvcc != "$venv"/* ]] && return
    done
    nvcc=
    toolkit=$(site_packages)/nvidia/cu13
    [[ -e $toolkit/bin/nvcc || -e /dev/nvidiactl ]] || command -v nvidia-smi >/dev/null || return 0
    if [[ $libtorch != "$(site_packages)/torch" ]]; then
        [[ -z $(libtorch_cuda "$libtorch") ]] || say "this build cannot use the GPU: there is no nvcc." \
            "Install the CUDA $(libtorch_cuda "$libtorch") Toolkit, to match $libtorch."
        return
    fi
    mapfile -t pins < <(listed pip-nvcc)
    need_python_packages "${pins[@]}"
    # nvcc and CMake expect a toolkit's layout, but wheels hold no links.
    [[ -e $toolkit/lib64 ]] || ln -s lib "$toolkit/lib64"
    [[ -e $toolkit/lib/libcudart.so ]] || ln -s libcudart.so.13 "$toolkit/lib/libcudart.so"
    nvcc=$toolkit/bin/nvcc
}

# configure NAME=VALUE... runs CMake unless the build folder already has these settings.
configure() {
    local setting options=() stale=
    [[ -f $build/build.ninja ]] || stale=yes
    for setting; do
        [[ $(cached "${setting%%=*}") == "${setting#*=}" ]] || stale=yes
        options+=("-D$setting")
    done
    # CMake cannot reuse the cache of a moved checkout or of another compiler.
    if [[ ! $(cached CMAKE_HOME_DIRECTORY) -ef $checkout ]] ||
        [[ $(cached CMAKE_CUDA_COMPILER) == /* && $(cached CMAKE_CUDA_COMPILER) != "$nvcc" ]]; then
        stale=yes
        options+=(--fresh)
    fi
    [[ -z $stale ]] || cmake -S "$checkout" --preset "$preset" "${options[@]}"
}

# set_up_and_build product|tests writes only to standard error, and nothing when all is up to date.
set_up_and_build() (
    exec </dev/null >&2
    if [[ $1 == tests ]]; then
        window=ON tests=ON targets=(all)
        lists=(apt-build apt-window apt-test)
    else
        window=${TILEWRIGHT_WINDOW:-$(cached TILEWRIGHT_WINDOW)} tests=$(cached TILEWRIGHT_TESTS)
        targets=(engine/all app/all)
        lists=(apt-build)
        [[ $window == OFF ]] || lists+=(apt-window)
    fi

    mapfile -t packages < <(listed "${lists[@]}")
    need_system_packages "${packages[@]}"
    need_libtorch
    need_arrow
    need_nvcc
    if [[ $1 == tests ]]; then
        mapfile -t packages < <(listed pip-libtorch pip-arrow pip-test)
        need_python_packages "${packages[@]}"
    fi

    mkdir -p "$build"
    exec 9>"$build/setup.lock"
    flock 9
    configure "TILEWRIGHT_WINDOW=${window:-ON}" "TILEWRIGHT_TESTS=${tests:-OFF}" "TILEWRIGHT_LIBTORCH=$libtorch" \
        "TILEWRIGHT_ARROW=$arrow" "TILEWRIGHT_PYTHON=$venv/bin/python" ${nvcc:+"CMAKE_CUDA_COMPILER=$nvcc"}
    cmake --build "$build" --parallel "$(parallel_jobs)" --target "${targets[@]}" |
        sed -uE '/no work to do|Re-checking globbed/d'
)

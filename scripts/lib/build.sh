# shellcheck shell=bash
# Builds with the pinned CMake and Ninja.

with_build_tools() { PATH=$DEPS/env/bin:$PATH "$@"; }

# configure FOLDER [CMAKE_OPTION...]
configure() {
    local folder=$1
    shift
    quietly with_build_tools cmake -S "$ROOT" -B "$ROOT/$folder" -G Ninja "$@" || die "could not configure $folder/"
}

configure_sanitized() { configure build-asan -DCMAKE_BUILD_TYPE=Debug -DFORESAIL_SANITIZE=ON -DFORESAIL_TESTS=ON; }

# compile FOLDER: shows Ninja's progress on a terminal, and elsewhere only its errors.
compile() {
    local ninja=(with_build_tools flock "$ROOT/$1" ninja -C "$ROOT/$1")
    if [[ -t 2 ]]; then
        "${ninja[@]}" >&2
    else
        quietly "${ninja[@]}"
    fi || die "the build in $1/ failed"
}

# shellcheck shell=bash
# What the checks share. Each sources this first, and then runs in the repository's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# shellcheck disable=SC2034
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
# Outside the checkout, so that tools outlive it and `cargo clean`.
tools=${FUMEHOOD_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/fumehood-tools}

# Another release of clippy has other lints, and cargo-semver-checks reads only some rustdoc formats.
# shellcheck disable=SC2034
pinned_rust=1.95.0

fail() {
    echo "$*" >&2
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

step() {
    printf '\n==> [%d s] %s\n' "$SECONDS" "$*"
    "$@"
}

# use_conda FOLDER ARGUMENT…: installs from conda-forge once, and puts the programs on the PATH.
use_conda() {
    local prefix=$tools/$1
    if [[ $(cat "$prefix/.installed" 2>/dev/null) != "$*" ]]; then
        rm -rf "$prefix"
        micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "${@:2}"
        echo "$*" >"$prefix/.installed"
    fi
    PATH=$prefix/bin:$PATH
}

# use_tool NAME VERSION: takes the one on the PATH, if there is one.
use_tool() {
    has "$1" && return
    has micromamba || fail "$1 is missing. Install it, or micromamba, which can fetch $1 $2."
    use_conda "$1" "$1=$2"
}

# use_rust VERSION [TARGET…]: makes cargo and rustc that release, with those standard libraries.
use_rust() {
    local version=$1 targets=("${@:2}")
    has_rust "$@" && return
    export RUSTUP_TOOLCHAIN=$version
    has_rust "$@" && return
    if has micromamba; then
        targets+=("$(uname -m)-unknown-linux-gnu")
        targets=("${targets[@]/#/rust-std-}")
        # Its only other dependencies are a C toolchain and its libraries, which the system has.
        use_conda "rust-$version" --no-deps "rust=$version" "${targets[@]/%/=$version}"
    elif has rustup; then
        rustup toolchain install "$version" --no-self-update --profile minimal \
            --component clippy,rustfmt "${targets[@]/#/--target=}"
    fi
    has_rust "$@" || fail "Rust $version is missing${2:+, or one of its targets ${*:2}}." \
        "Install rustup or micromamba, and this check will fetch it."
}

has_rust() {
    local sysroot triple
    [[ $(RUSTUP_AUTO_INSTALL=0 rustc --version 2>/dev/null) == "rustc $1 "* ]] || return
    sysroot=$(rustc --print sysroot)
    for triple in "${@:2}"; do
        [[ -d $sysroot/lib/rustlib/$triple ]] || return
    done
}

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
pinned_rust=$(sed -n 's/^channel = "\(.*\)"/\1/p' rust-toolchain.toml)

# The ammonia whose changes somebody has read, and followed in our own engines.
reviewed_ammonia=4.2.8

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

# Tests find only the differences that their generators can write, so passing them is not enough.
check_ammonia_is_reviewed() {
    local locked
    locked=$(sed -n '/^name = "ammonia"$/{n;s/^version = "\(.*\)"/\1/p;}' Cargo.lock)
    [[ $locked == "$reviewed_ammonia" ]] || fail "Nobody has reviewed ammonia $locked, only $reviewed_ammonia.
Its fixes do not reach our own engines by themselves.
1. Read its changelog, and the difference between the two versions' sources.
2. Make each change of behaviour in core and compat too, with a test.
3. Name the new version in Cargo.toml, Cargo.lock and reviewed_ammonia in .ci/common.sh."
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

# With CI=true, as root on Debian, installs these packages. Otherwise it names them, and fails.
install_missing() {
    [[ ${CI:-} == true ]] || fail "This check needs $*. Install what is missing."
    step apt-get update -qq
    DEBIAN_FRONTEND=noninteractive step apt-get install -y -qq --no-install-recommends "$@"
}

# use_venv FOLDER PIP-ARGUMENT…: installs into a virtual environment, and puts it on the PATH.
use_venv() {
    python3 -c 'import ensurepip' 2>/dev/null || install_missing python3-venv
    export PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONDONTWRITEBYTECODE=1
    "$1/bin/pip" --version &>/dev/null || python3 -m venv --clear "$1"
    PATH=$1/bin:$PATH
    pip install --quiet --no-compile "${@:2}"
}

# use_rust VERSION [TARGET…]: makes cargo and rustc that release, with those standard libraries.
use_rust() {
    local version=$1 targets=("${@:2}")
    # This wins over rust-toolchain.toml, and also holds outside the checkout.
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

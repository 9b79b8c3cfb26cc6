# shellcheck shell=bash
# How set-up talks to the system and to the person.

say() { echo "setup: $*"; }

stop() {
    say "$@"
    exit 1
}

have() { command -v "$1" >/dev/null; }

# at_least 1.95 1.100.0
at_least() { printf '%s\n' "$1" "$2" | sort --version-sort --check=silent; }

# is_like ubuntu: this system, or one derived from it.
is_like() { grep -qsE "^ID(_LIKE)?=.*$1" /etc/os-release; }

# Stops, naming what is missing, on a system where set-up installs nothing.
only_on_debian() { is_like debian || stop "please install $1, then run this again."; }

as_root() {
    if [[ $EUID == 0 ]]; then
        "$@"
    else
        have sudo || stop "there is no sudo here. As root, run: $*"
        sudo "$@"
    fi
}

# apt_install DESCRIPTION PACKAGE…
apt_install() {
    only_on_debian "$1"
    say "installing $1 with apt: ${*:2}"
    if [[ -z ${apt_is_fresh:-} ]]; then
        # One unreachable third-party source must not stop the install, which fails by itself if it must.
        as_root apt-get update -qq || say "some package lists could not be refreshed"
        apt_is_fresh=yes
    fi
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 install -y -qq --no-install-recommends "${@:2}"
}

# download URL FILE
download() {
    have curl || apt_install curl curl ca-certificates
    say "downloading $1"
    mkdir -p "$(dirname "$2")"
    curl --proto '=https' --fail --silent --show-error --location --output "$2" "$1"
}

# conda_install FOLDER PACKAGE
conda_install() {
    have micromamba || stop "please install micromamba, which fetches $2 from conda-forge, then run this again."
    say "installing $2 from conda-forge in $1"
    micromamba create --quiet --yes --prefix "$1" --channel conda-forge "${@:2}"
}

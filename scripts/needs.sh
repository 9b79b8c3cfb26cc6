# shellcheck shell=bash
# What the Makefile's commands need. Each function is quick and silent when its need is already met.

RUST_VERSION=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$ROOT/Cargo.toml")
NODE_OLDEST=20
NODE_DOWNLOAD=v24.16.0
WINDOWS=x86_64-pc-windows-gnu

need_make() { have make || apt_install make make; }

need_browser() {
    if ! browser_found; then
        only_on_debian "Chromium, Chrome or Edge (or set STEADYHAND_BROWSER)"
        if is_like ubuntu; then
            say "Ubuntu's Chromium is a snap, which is walled off from the folders it would be given"
            local package=$TOOLS/google-chrome.deb
            download "https://dl.google.com/linux/direct/google-chrome-stable_current_$(dpkg --print-architecture).deb" "$package"
            apt_install "Google Chrome in its place" "$package"
            rm "$package"
        else
            apt_install Chromium chromium chromium-sandbox chromium-headless-shell
        fi
    fi
    if is_like debian && [[ -z $(find /usr/share/fonts -name 'LiberationSans-*' -print -quit 2>/dev/null) ]]; then
        apt_install "fonts for the browser" fonts-liberation
    fi
}

browser_found() {
    [[ -z ${STEADYHAND_BROWSER:-} ]] || return 0
    local name program
    for name in /Applications/{Chromium,"Google Chrome","Microsoft Edge"}.app; do
        [[ ! -d $name ]] || return 0
    done
    for name in chromium chromium-browser google-chrome{,-stable} microsoft-edge{,-stable}; do
        program=$(command -v "$name") || continue
        # Ubuntu's chromium-browser is a script that starts the snap.
        [[ $program == /snap/* ]] || grep -qsI /snap/bin/ "$program" || return 0
    done
    return 1
}

need_rust() {
    have cc || apt_install "a C compiler" build-essential
    if have cargo && at_least "$RUST_VERSION" "$(rustc --version 2>/dev/null | cut -d' ' -f2)"; then
        return
    fi
    if ! have rustup; then
        only_on_debian "Rust $RUST_VERSION or later (https://rustup.rs)"
        download https://sh.rustup.rs "$TOOLS/rustup-init.sh"
        say "installing Rust $RUST_VERSION in your home folder"
        sh "$TOOLS/rustup-init.sh" -y --no-modify-path --profile minimal --default-toolchain "$RUST_VERSION"
        hash -r
    elif [[ $(rustup toolchain list) != *"$RUST_VERSION-"* ]]; then
        say "installing Rust $RUST_VERSION beside your default toolchain"
        rustup toolchain install "$RUST_VERSION" --profile minimal --no-self-update
    fi
    export RUSTUP_TOOLCHAIN=$RUST_VERSION
}

need_linters() {
    need_rust
    if ! { cargo fmt --version && cargo clippy --version; } &>/dev/null; then
        have rustup || stop "please install rustfmt and clippy, then run this again."
        say "installing rustfmt and clippy"
        rustup component add rustfmt clippy
    fi
}

need_node() {
    if have npm && at_least "v$NODE_OLDEST" "$(node --version)"; then
        return
    fi
    # Debian 12 and Ubuntu 24.04 carry an older one.
    only_on_debian "Node.js $NODE_OLDEST or later, with npm"
    local archive
    archive=node-$NODE_DOWNLOAD-linux-$(dpkg --print-architecture | sed s/amd64/x64/).tar.gz
    download "https://nodejs.org/dist/$NODE_DOWNLOAD/$archive" "$TOOLS/$archive"
    say "unpacking Node.js in $TOOLS/node"
    mkdir -p "$TOOLS/node"
    tar --extract --file "$TOOLS/$archive" --directory "$TOOLS/node" --strip-components 1
    rm "$TOOLS/$archive"
    hash -r
}

# The npm packages of every folder that has a lock file, but for the speed benchmark's, which are large.
need_packages() {
    need_node
    local lock
    while IFS= read -r lock; do
        npm_install "$(dirname "$lock")"
    done < <(find "$ROOT" -mindepth 1 \( -name node_modules -o -name target -o -name '.*' -o -path "$ROOT/bench/speed" \) -prune -o -name package-lock.json -print)
}

need_peers() {
    need_packages
    have ps || apt_install ps procps
    npm_install "$ROOT/bench/speed"
}

npm_install() {
    if ! cmp -s "$1/package-lock.json" "$1/node_modules/.installed-lock"; then
        say "installing npm packages in $1"
        (cd "$1" && npm ci --no-audit --no-fund </dev/null)
        cp "$1/package-lock.json" "$1/node_modules/.installed-lock"
    fi
}

# The tests make their own virtual environments.
need_python() {
    python3 -c 'import ensurepip, sqlite3, sys; sys.exit(sys.version_info < (3, 10))' 2>/dev/null ||
        apt_install "Python 3.10 or later, with venv" python3 python3-venv
}

need_python_linters() {
    need_python
    local folder=$TOOLS/python-linters
    if [[ ! -x $folder/bin/mypy ]]; then
        say "installing ruff and mypy"
        python3 -m venv "$folder"
        "$folder/bin/pip" install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0
    fi
    RUFF=$folder/bin/ruff MYPY=$folder/bin/mypy
    export RUFF MYPY
}

need_training() {
    need_embedding
    local folder=$TOOLS/training
    [[ -x $folder/bin/python ]] || conda_install "$folder" python=3.12 pytorch-cpu=2.14.1 safetensors tokenizers numpy
    export PATH=$folder/bin:$PATH
}

# A screen, mouse and keyboard for the tests of a visible browser, which run on Linux.
need_screen() {
    [[ $OSTYPE != linux* ]] || { have Xvfb && have xdotool; } || apt_install "Xvfb and xdotool" xvfb xdotool
}

# A desktop, one GTK app and one Qt app, and what the tests' own form is written with.
need_desktop() {
    [[ $OSTYPE == linux* ]] || return 0
    local packages=(xvfb x11-xkb-utils jwm dbus at-spi2-core fonts-dejavu-core mousepad featherpad python3-gi gir1.2-gtk-3.0)
    [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "${packages[@]}" 2>&1 | sort -u) == installed ]] ||
        apt_install "a desktop and two small apps" "${packages[@]}"
}

# The GTK 3 and Qt 5 apps that the jobs in tests/desktop are done in, and a desktop for them.
need_desktop_apps() {
    local packages=(
        xvfb jwm dbus at-spi2-core fonts-dejavu-core adwaita-icon-theme librsvg2-common
        homebank mousepad osmo thunar
        feathernotes featherpad keepassxc sqlitebrowser
        galculator geany gnumeric pcmanfm-qt
        lxqt-archiver pluma unzip zip
        engrampa kwrite zim
        abiword eqonomize gnote
        gedit juffed kcalc
        l3afpad mate-calc speedcrunch
        cherrytree pdfarranger qpdfview qpdfview-pdf-poppler-plugin
        kolourpaint planner xournalpp
        glabels ktimetracker
        ark lximage-qt meld
    )
    [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "${packages[@]}" 2>&1 | sort -u) == installed ]] ||
        apt_install "a desktop and some small apps" "${packages[@]}"
}

need_vault() {
    export VAULT_BIN=${VAULT_BIN:-$TOOLS/vault/bin/vault}
    have "$VAULT_BIN" || conda_install "$TOOLS/vault" vault=2.0.1
}

need_seaweedfs() {
    export WEED_BIN=${WEED_BIN:-$TOOLS/seaweedfs/bin/weed}
    have "$WEED_BIN" || conda_install "$TOOLS/seaweedfs" seaweedfs=4.18
}

need_postgres() {
    if have "${POSTGRES_BIN:-postgres}" || compgen -G '/usr/lib/postgresql/*/bin/postgres' >/dev/null; then
        return
    elif [[ $EUID == 0 ]]; then
        # It then runs as `nobody`, who may not reach root's folders.
        apt_install PostgreSQL postgresql
    else
        export POSTGRES_BIN=$TOOLS/postgres/bin/postgres
        have "$POSTGRES_BIN" || conda_install "$TOOLS/postgres" postgresql=18.6
    fi
}

need_namespaces() { { have ip && have unshare && have curl; } || apt_install "ip, unshare and curl" iproute2 util-linux curl; }

# libFuzzer is built from its C++ source.
need_fuzzer() {
    need_rust
    have c++ || apt_install "a C++ compiler" g++
}

need_mailpit() {
    export MAILPIT_BIN=${MAILPIT_BIN:-$TOOLS/mailpit/bin/mailpit}
    have "$MAILPIT_BIN" || conda_install "$TOOLS/mailpit" mailpit=1.30.1
}

need_temporal() {
    export TEMPORAL_BIN=${TEMPORAL_BIN:-$TOOLS/temporal/bin/temporal}
    have "$TEMPORAL_BIN" || conda_install "$TOOLS/temporal" temporalio-cli=1.7.0
}

# The official MCP reference server and conformance suite need it.
need_node22() {
    export NODE22_BIN=${NODE22_BIN:-$TOOLS/node22/bin/node}
    have "$NODE22_BIN" || conda_install "$TOOLS/node22" nodejs=22.22.3
}

need_packaging() {
    need_rust
    need_python
    have dpkg-shlibdeps || apt_install "Debian's tools for packages" dpkg-dev
}

# What tests/packaging/install runs.
need_installing() {
    need_browser
    need_packaging
    { have systemd-analyze && have pgrep; } || apt_install "systemd's tools and pgrep" systemd procps
}

# What tests/packaging/lint runs.
need_packaging_linters() {
    need_rust
    need_python
    need_node
    npm_install "$ROOT/tests/packaging"
    have openssl || apt_install OpenSSL openssl
    have systemd-analyze || apt_install systemd-analyze systemd
    have desktop-file-validate || apt_install desktop-file-validate desktop-file-utils
    local folder=$TOOLS/packaging-linters
    [[ -x $folder/bin/cargo-deny ]] ||
        conda_install "$folder" actionlint=1.7.12 cargo-deny=0.19.0 docker-compose=5.5.1 shellcheck=0.11.0
    if [[ ! -x $folder/bin/kubernetes-validate ]]; then
        python3 -m venv "$folder/venv"
        "$folder/venv/bin/pip" install --quiet --disable-pip-version-check kubernetes-validate==1.37.0
        ln -s ../venv/bin/kubernetes-validate "$folder/bin"
    fi
    PATH=$folder/bin:$PATH
}

need_llama() {
    export LLAMA_SERVER=${LLAMA_SERVER:-$TOOLS/llama/bin/llama-server}
    export LLAMA_MODEL=${LLAMA_MODEL:-$TOOLS/SmolLM2-135M-Instruct.gguf}
    have "$LLAMA_SERVER" || conda_install "$TOOLS/llama" 'llama.cpp=9222=cpu*'
    [[ -f $LLAMA_MODEL ]] ||
        make_gguf HuggingFaceTB/SmolLM2-135M-Instruct 12fd25f77366fa6b3b4b768ec3050bf629380bac "$LLAMA_MODEL" model.safetensors
}

# For the benchmark of picks: 3.3 GB.
need_larger_llama() {
    export LLAMA_MODEL=$TOOLS/SmolLM3-3B.gguf
    [[ -f $LLAMA_MODEL ]] ||
        make_gguf HuggingFaceTB/SmolLM3-3B main "$LLAMA_MODEL" chat_template.jinja model-0000{1,2}-of-00002.safetensors
    need_llama
}

# make_gguf REPOSITORY REVISION FILE WEIGHTS…
make_gguf() {
    need_python
    local name folder=$TOOLS/checkpoint
    for name in config.json tokenizer.json tokenizer_config.json "${@:4}"; do
        download "https://huggingface.co/$1/resolve/$2/$name" "$folder/$name"
    done
    say "converting $1 to $3"
    python3 -m venv "$folder/venv"
    "$folder/venv/bin/pip" install --quiet --disable-pip-version-check gguf==0.19.0
    "$folder/venv/bin/python" "$ROOT/scripts/to_gguf.py" "$folder" "$folder/model.gguf"
    mv "$folder/model.gguf" "$3"
    rm -rf "$folder"
}

# The product checks these files against its own pins.
need_embedding() {
    export STEADYHAND_EMBEDDING_MODEL=${STEADYHAND_EMBEDDING_MODEL:-$TOOLS/all-MiniLM-L6-v2}
    local hub=${HF_ENDPOINT:-https://huggingface.co} name file
    for name in vocab.txt model.safetensors; do
        file=$STEADYHAND_EMBEDDING_MODEL/$name
        [[ ! -f $file ]] || continue
        download "${hub%/}/sentence-transformers/all-MiniLM-L6-v2/resolve/main/$name" "$file.partial"
        mv "$file.partial" "$file"
    done
}

need_windows() {
    need_rust
    have x86_64-w64-mingw32-gcc || apt_install "the MinGW C compiler" gcc-mingw-w64-x86-64-win32
    [[ ! -d $(rustc --print target-libdir --target $WINDOWS) ]] || return 0

    local version sysroot
    version=$(rustc --version | cut -d' ' -f2)
    sysroot=$TOOLS/windows-$version
    if [[ ! -f $sysroot/lib/rustlib/$WINDOWS/lib/rsend.o ]]; then
        say "adding Rust's standard library for Windows"
        rustup target add $WINDOWS && return
        say "rustup cannot add it, so building it from source"
        build_windows_library "$version" "$sysroot"
    fi
    # RUSTFLAGS would override the target's own flags.
    unset RUSTFLAGS
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS="--sysroot $sysroot"
}

# Wine, a screen for it, and a C: drive that each run of the tests copies.
need_wine() {
    need_windows
    { have wine && have xvfb-run && have xauth && have jwm; } ||
        apt_install "Wine and a screen for it" wine wine64 xvfb xauth jwm fonts-dejavu-core
    export WINEPREFIX=$TOOLS/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
    [[ -f $WINEPREFIX/ready ]] || make_wine_drive
}

make_wine_drive() {
    say "setting Wine up in $WINEPREFIX"
    xvfb-run --auto-servernum sh -c 'wineboot --init && wineserver --wait'
    # Rust's standard library imports ProcessPrng, which Wine 8 lacks.
    local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    if [[ ! -f $library ]]; then
        printf 'LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng=advapi32.SystemFunction036\n' >"$WINEPREFIX/random.def"
        x86_64-w64-mingw32-gcc -shared -nostdlib -Wl,-e,0 "$WINEPREFIX/random.def" -o "$library"
    fi
    touch "$WINEPREFIX/ready"
}

# build_windows_library RUST_VERSION SYSROOT
build_windows_library() (
    source=$2/src/lib/rustlib/src/rust/library
    built=$2/lib/rustlib/$WINDOWS/lib
    [[ -d $source ]] || conda_install "$2/src" "rust-src=$1" --no-deps
    export RUSTC_BOOTSTRAP=1
    RUSTFLAGS=-Zforce-unstable-if-unmarked cargo build --release --target $WINDOWS --features backtrace \
        --manifest-path "$source/sysroot/Cargo.toml" --target-dir "$2/build"
    mkdir -p "$built"
    cp "$2/build/$WINDOWS"/release/deps/*.rlib "$built"
    for object in rsbegin rsend; do
        rustc --target $WINDOWS --emit=obj "$source/rtstartup/$object.rs" -o "$built/$object.o"
    done
)

# Adminer and DokuWiki, unpacked and not installed, since their packages would set up a web server.
need_php_apps() {
    php -r 'exit((int) !(extension_loaded("sqlite3") && extension_loaded("xml")));' 2>/dev/null ||
        apt_install "PHP, with SQLite and XML" php-cli php-sqlite3 php-xml
    export PHP_APPS=$TOOLS/php-apps
    [[ -f $PHP_APPS/unpacked ]] || unpack_php_apps
}

unpack_php_apps() (
    only_on_debian "Debian's adminer and dokuwiki packages"
    say "unpacking Adminer and DokuWiki in $PHP_APPS"
    rm -rf "$PHP_APPS"
    mkdir -p "$PHP_APPS"
    cd "$PHP_APPS" || exit
    apt-get -qq download adminer dokuwiki libjs-jquery{,-cookie,-ui} libphp-simplepie php-{geshi,phpseclib,random-compat}
    for package in *.deb; do
        dpkg --extract "$package" .
        rm "$package"
    done
    # Debian writes its own folders into DokuWiki's code and links.
    grep -rlZE "'/usr/share/(php|javascript)" usr/share/dokuwiki |
        xargs -0 sed -i -E "s#'(/usr/share/(php|javascript))#'$PHP_APPS\1#"
    for folder in plugins tpl; do
        rm "usr/share/dokuwiki/lib/$folder"
        mv "var/lib/dokuwiki/lib/$folder" usr/share/dokuwiki/lib
    done
    touch unpacked
)

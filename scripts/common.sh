# shellcheck shell=bash
# What the project's scripts share: where things are, and how missing tools are installed.

root=$(CDPATH='' cd -P -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
tools=${SINTER_TOOLS:-$HOME/.cache/sinter}

fail() {
  printf 'error: %s\n' "$1" >&2
  exit 1
}

# apt_install PACKAGE...: installs those that are missing.
apt_install() {
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  command -v dpkg-query >/dev/null || fail "this script installs Debian's packages; elsewhere, install these yourself: $*"
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "installing ${missing[*]}" >&2
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install -y "${missing[@]}" >/dev/null
}

# conda_install FOLDER PACKAGE[=VERSION]...: makes the environment $tools/FOLDER, unless it has them all.
conda_install() {
  local prefix=$tools/$1 package
  shift
  for package; do
    [[ $package == *=* ]] || package+='=[0-9]'
    (cd "$prefix/conda-meta" 2>/dev/null && compgen -G "${package/=/-}*.json" >/dev/null) && continue
    command -v micromamba >/dev/null || fail "installing $* from conda-forge needs micromamba on PATH"
    echo "installing $*" >&2
    rm -rf -- "$prefix"
    micromamba create -y -q -p "$prefix" -c conda-forge "$@" >&2
    return
  done
}

# npm_sources NAME@VERSION: prints the folder that holds the files of that package, of which nothing is run.
npm_sources() {
  local folder=$tools/sources/${1//\//+}
  if [[ ! -d $folder ]]; then
    command -v npm >/dev/null || apt_install npm
    mkdir -p "$folder.new"
    (cd "$folder.new" && tar -xzf "$(npm pack --silent "$1" | tail -n 1)") || fail "could not fetch $1"
    mv "$folder.new" "$folder"
  fi
  echo "$folder/package"
}

# debian_sources PACKAGE: prints the folder that holds the sources of that package, from the mirror that apt uses.
debian_sources() {
  local folder=$tools/sources/$1 lists=$tools/sources/apt
  local options=(-qq -o "Dir::Etc::sourcelist=$lists/sources.list" -o Dir::Etc::sourceparts=/dev/null -o "Dir::State::lists=$lists/lists"
    -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
  if [[ ! -d $folder ]]; then
    mkdir -p "$lists/lists/partial" "$folder.new"
    # shellcheck disable=SC2016 # These are apt's variables.
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Label: Debian' | sort -u >"$lists/sources.list"
    (apt-get "${options[@]}" update && cd "$folder.new" && apt-get "${options[@]}" source "$1") >&2 || fail "could not fetch $1"
    mv "$folder.new"/*/ "$folder"
    rm -rf -- "$folder.new"
  fi
  echo "$folder"
}

# Maven, on a JDK that can build the project.
maven() {
  local jdk
  jdk=$("$root/launcher/find-jdk")
  (cd "$root" && JAVA_HOME=$jdk mvn --batch-mode --no-transfer-progress "$@")
}

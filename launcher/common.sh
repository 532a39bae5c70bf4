# shellcheck shell=bash
# What the launcher's slow scripts share.
set -euo pipefail
export LC_ALL=C.UTF-8
unset CDPATH

root=$(cd -P -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)

# Prints the paths from which the jars are built, each with a zero byte after it.
list_sources() {
  (cd "$root" && printf '%s\0' pom.xml .mvn ./*/pom.xml ./*/src/main plugins/*/pom.xml plugins/*/src/main)
}

fail() {
  printf 'sinter: error: %s\n  hint: %s\n' "$1" "$2" >&2
  exit 1
}

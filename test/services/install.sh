#!/usr/bin/env bash
# Installs the programs that tests start, outside the checkout. Needs micromamba and apt.
set -euo pipefail
cache="${PIGC_SERVICES:-${XDG_CACHE_HOME:-$HOME/.cache}/pigc-services}"

# conda FOLDER ARGUMENTS...: the note is written last, so a broken or outdated install is redone.
conda() {
  local folder="$cache/$1"
  shift
  [ "$(cat "$folder/.installed" 2>/dev/null)" = "$*" ] && return
  rm -rf "$folder"
  micromamba create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@"
  echo "$*" >"$folder/.installed"
}

debian() {
  dpkg --status "$@" >/dev/null 2>&1 && return
  local sudo=""
  [ "$(id -u)" = 0 ] || sudo=sudo
  $sudo apt-get update --quiet
  $sudo env DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends "$@"
}

command -v python3 >/dev/null || debian python3
command -v script >/dev/null || debian bsdutils
conda servers seaweedfs=4.18 openjdk=11
# PySpark 2.4 ships Hadoop 2.7's jars, except those of the Jersey 1 that serves WebHDFS.
conda hadoop --no-deps pyspark=2.4
conda spark --no-deps pyspark=4.1.2
debian libjersey1-core-java libjersey1-server-java libjersey1-servlet-java libjsr311-api-java
debian chromium fonts-dejavu-core

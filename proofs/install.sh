#!/bin/sh
# Installs Coq and the libraries from Debian 12's packages, or says which versions are needed.
set -eu
packages="coq libcoq-coquelicot libcoq-interval libcoq-mathcomp libcoq-mathcomp-analysis"

if ! grep -qsx VERSION_CODENAME=bookworm /etc/os-release; then
  echo "The proofs need Coq 8.16.1, Coquelicot 3.2.0, Interval 4.6.1, Mathematical Components"
  echo "1.15.0 and its Analysis 0.6.0."
  echo "Install those, with opam for example, and run make proofs again."
  exit 1
fi
as_root=$([ "$(id -u)" = 0 ] || echo sudo)
$as_root apt-get update
$as_root apt-get install --yes --no-install-recommends $packages

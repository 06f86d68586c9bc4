#!/bin/sh
# Builds the suite with Eclipse Titan and runs it against a game that listens, or is about to.
# The exit code is 0 only if the verdict is pass. `sh run.sh --build` only builds.
set -eu
cd "$(dirname "$0")"

# seta.cfg reads these.
export SETA_PORT="${SETA_PORT:-11009}" SETA_TIMEOUT="${SETA_TIMEOUT:-5.0}"

if ! generator=$(command -v ttcn3_makefilegen); then
    echo "Eclipse Titan is not on the PATH. In Debian, install eclipse-titan and g++." >&2
    exit 2
fi
export TTCN3_DIR="${TTCN3_DIR:-$(dirname "$(dirname "$generator")")}"
# Debian keeps Titan's headers and libraries one folder deeper than the makefile looks.
export CPATH="$TTCN3_DIR/include/titan${CPATH:+:$CPATH}"
export LIBRARY_PATH="$TTCN3_DIR/lib/titan${LIBRARY_PATH:+:$LIBRARY_PATH}"

# The copies keep their dates, so that only what has changed is built again.
mkdir -p build
cp -p ./*.ttcn SetaPort.cc SetaPort.hh build
if ! (
    cd build &&
        ttcn3_makefilegen -f -g -s -e suite ./*.ttcn SetaPort.cc SetaPort.hh &&
        make compile &&
        make -j2 CXXFLAGS=-O0
) >build/log 2>&1; then
    cat build/log >&2
    exit 2
fi
if [ "${1:-}" = --build ]; then
    exit 0
fi

# Titan's own exit code does not tell the verdict.
rm -f seta.log
build/suite seta.cfg
grep -q "Overall verdict: pass" seta.log

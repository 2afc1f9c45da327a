#!/usr/bin/env bash
# Runs the README's commands on the last commit in a minimal Debian root, as a user who has sudo
# and nothing else, to show that no step of the set-up is hidden.
set -euo pipefail
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../../examples/setup.sh"
# shellcheck source=tests/install/minimal_root.sh
source "$root/tests/install/minimal_root.sh"

need_packages git

as_user() {
    say "== $*"
    inside runuser -u newcomer -- env -C /home/newcomer/nlds "$@"
}

make_root sudo
as_root cp /etc/hosts "$system/etc/hosts"
# How apt reaches its mirror, such as through a proxy, is the host's business.
apt-config dump Acquire::http Acquire::Check-Date Acquire::Check-Valid-Until |
    inside tee /etc/apt/apt.conf.d/host >/dev/null
inside useradd --create-home newcomer
inside sh -c 'echo "newcomer ALL=(ALL) NOPASSWD: ALL" >/etc/sudoers.d/newcomer'
git -C "$root" archive --prefix=nlds/ HEAD | inside runuser -u newcomer -- tar -xC /home/newcomer

as_user examples/run.sh
if [ -e "$system/usr/include/opencv4" ]; then
    say "The demo installed OpenCV, which it does not need."
    exit 1
fi
as_user examples/run.sh --help
as_user tests/run.sh

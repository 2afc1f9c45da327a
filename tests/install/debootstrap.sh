#!/usr/bin/env bash
# Runs the README's commands on the last commit in a minimal Debian root, as a user who has sudo
# and nothing else, to show that no step of the set-up is hidden. NLDS_MIRROR names a Debian mirror.
set -euo pipefail
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../../examples/setup.sh"

need_packages debootstrap debian-archive-keyring git

system=$(mktemp -d /var/tmp/nlds-debootstrap.XXXXXX)
trap 'as_root rm -rf --one-file-system "$system"' EXIT
as_root chmod 755 "$system"

# The mounts belong to a namespace that ends with the command, however it ends.
isolated() {
    as_root unshare --mount --pid --fork --kill-child "$@"
}

inside() {
    # shellcheck disable=SC2016
    isolated sh -ec 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"
        mount --rbind /sys "$0/sys"; exec chroot "$0" "$@"' "$system" \
        env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin "$@"
}

as_user() {
    say "== $*"
    inside runuser -u newcomer -- env -C /home/newcomer/nlds "$@"
}

say "Making a minimal Debian 12 root in $system"
isolated debootstrap --variant=minbase --include=sudo bookworm "$system" \
    ${NLDS_MIRROR:+"$NLDS_MIRROR"} >/dev/null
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

# shellcheck shell=bash
# A minimal Debian root in $system, which goes when the script ends. Source it after setup.sh.
# NLDS_MIRROR names a Debian mirror.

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

# make_root PACKAGE,PACKAGE...
make_root() {
    need_packages debootstrap debian-archive-keyring
    system=$(mktemp -d /var/tmp/nlds-debootstrap.XXXXXX)
    trap 'as_root rm -rf --one-file-system "$system"' EXIT
    as_root chmod 755 "$system"
    say "Making a minimal Debian 12 root in $system"
    isolated debootstrap --variant=minbase --include="$1" bookworm "$system" \
        ${NLDS_MIRROR:+"$NLDS_MIRROR"} >/dev/null
}

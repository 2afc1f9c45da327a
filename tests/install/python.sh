#!/usr/bin/env bash
# Installs the last commit's Python package as docs/python.md says, and uses it without the checkout.
set -euo pipefail
# shellcheck source=examples/setup.sh
source "$(dirname "$0")/../../examples/setup.sh"
# shellcheck source=tests/install/minimal_root.sh
source "$root/tests/install/minimal_root.sh"

need_packages "${library_packages[@]}" "${video_packages[@]}" ffmpeg git python3-numpy python3-pip \
    python3-pip-whl python3-setuptools python3-wheel
tools=$root/build-checks/python-tools
need_conda_packages "$tools" auditwheel patchelf pandas pip scikit-learn
unset NLDS_LIBRARY PYTHONPATH

make_root python3,python3-numpy
work=$system/work
as_root install -d -o "$(id -u)" "$work"
cd "$work"
git clone --quiet "$root" clone
cp clone/examples/python/{classify,papers,sequences}.py /usr/share/python-wheels/pip-*.whl .

say "== from a git URL, with libnlds-video"
/usr/bin/python3 -m venv --system-site-packages --without-pip from-git
from-git/bin/python -m pip install --quiet --no-index --no-build-isolation \
    "git+file://$work/clone#subdirectory=examples/python"
test -f from-git/lib/python3*/site-packages/nlds/py.typed

say "== making the wheel"
PATH=$PATH:$tools/bin clone/examples/python/wheel.sh "$work"
rm -rf clone

say "== classifying video files"
from-git/bin/python -B - <<'END'
import subprocess

import nlds
import numpy as np
from classify import SWINGS, film

random = np.random.default_rng(0)
labels = 4 * list(SWINGS)
paths = [f"{i}.mp4" for i in range(len(labels))]
for path, label in zip(paths, labels):
    subprocess.run([*"ffmpeg -v error -f rawvideo -pix_fmt gray -s 96x72 -i -".split(), path],
                   input=b"".join(frame.tobytes() for frame, _ in film(label, random)), check=True)
found = nlds.VideoClassifier().fit(paths[3:], labels[3:]).predict(paths[:3])
print(found)
assert list(found) == labels[:3]
END

say "== the wheel, in a root that has only Python and NumPy"
# shellcheck disable=SC2016
inside sh -ec 'cd /work; python3 -m venv --system-site-packages --without-pip from-wheel
    from-wheel/bin/python "$(echo pip-*.whl)/pip" install --no-index nlds-*.whl
    for example in sequences classify papers; do from-wheel/bin/python -B $example.py; done'

say "== the wheel, with conda-forge's scikit-learn"
"$tools/bin/python" -m pip install --quiet --no-index --no-deps --target for-conda nlds-*.whl
for name in classifiers conformance layouts; do
    PYTHONPATH=$work/for-conda:$work:$root/tests/support "$tools/bin/python" -B \
        "$root/tests/python/$name.py"
done

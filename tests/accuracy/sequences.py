"""Scores SequenceClassifier on sets of the UEA and UCR archives, and prints a Markdown table."""
import argparse
import time
from pathlib import Path

import nlds
import numpy as np
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score


def read(path):
    """After "@data" each line is a sequence: channels parted by ":", and then the label."""
    lines = path.read_text(encoding="utf-8").partition("\n@data")[2].split()
    rows = [line.split(":") for line in lines]
    return ([np.array([channel.split(",") for channel in row[:-1]], float).T for row in rows],
            [row[-1] for row in rows])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds NAME_TRAIN.ts and NAME_TEST.ts")
    parser.add_argument("--training-only", action="store_true",
                        help="cross-validate on the training splits, and read no test split")
    options = parser.parse_args()
    paths = sorted(options.folder.rglob("*_TRAIN.ts"))
    if not paths:
        parser.error(f"{options.folder} holds no NAME_TRAIN.ts")
    nlds.set_threads(1)
    print("| set | channels | lengths | training | test | correct | processor time |\n"
          "|---|--:|--:|--:|--:|--:|--:|")
    scores = []
    for path in paths:
        name = path.name.removesuffix("_TRAIN.ts")
        X, y = read(path)
        test = ([], []) if options.training_only else read(path.with_name(f"{name}_TEST.ts"))
        start = time.process_time()
        if options.training_only:
            folds = RepeatedStratifiedKFold(n_splits=4, n_repeats=3, random_state=0)
            score = cross_val_score(nlds.SequenceClassifier(), X, y, cv=folds).mean()
        else:
            score = nlds.SequenceClassifier().fit(X, y).score(*test)
        scores.append(score)
        seconds = time.process_time() - start
        lengths = [len(sequence) for sequence in X + test[0]]
        span = " to ".join(map(str, sorted({min(lengths), max(lengths)})))
        print(f"| {name} | {X[0].shape[1]} | {span} | {len(X)} | {len(test[0])} | {score:.1%} | "
              f"{seconds:.2f} s |", flush=True)
    print(f"| mean | | | | | {np.mean(scores):.1%} | |")


if __name__ == "__main__":
    main()

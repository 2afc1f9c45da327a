"""Tells three kinds of noisy oscillation apart, in sequences of two channels and any length."""
import nlds
import numpy as np

random = np.random.default_rng(0)
labels = np.repeat([0.2, 0.4, 0.8], 20)  # how fast each sequence turns
sequences = [np.sin(speed * np.arange(length)[:, None] + random.uniform(0, 7) + [0, 1])
             + random.normal(0, 0.3, (length, 2))
             for speed, length in zip(labels, random.integers(40, 90, 60))]

classifier = nlds.SequenceClassifier().fit(sequences[::2], labels[::2])
print(classifier.score(sequences[1::2], labels[1::2]), classifier.predict_proba(sequences[1:2]))

raise SystemExit(classifier.score(sequences[1::2], labels[1::2]) < 0.95)

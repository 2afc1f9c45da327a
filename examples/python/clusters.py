"""Clusters, maps and watches sequences that have no labels."""
import nlds
import numpy as np
from sklearn.cluster import KMeans  # type: ignore[import]
from sklearn.decomposition import PCA  # type: ignore[import]
from sklearn.metrics import adjusted_rand_score  # type: ignore[import]

random = np.random.default_rng(0)
speeds = np.repeat([0.2, 0.4, 0.8, 1.6], 20)  # which the estimators are never told
sequences = [np.sin(speed * np.arange(60) + random.uniform(0, 7)) + random.normal(0, 0.3, 60)
             for speed in speeds]

vectors = nlds.SequenceEmbedder().fit_transform(sequences)
clusters = KMeans(4, n_init=10, random_state=0).fit_predict(vectors)
places = PCA(2).fit_transform(vectors)  # to plot: matplotlib's scatter(*places.T, c=clusters)
for cluster in range(4):
    print(f"cluster {cluster} lies around {places[clusters == cluster].mean(0).round(2)}")

detector = nlds.SequenceNoveltyDetector(false_alarm_rate=0.05).fit(sequences[:40])
print("unusual among the fastest:", np.mean(detector.predict(sequences[60:]) == -1))

raise SystemExit(adjusted_rand_score(speeds.astype(str), clusters) < 0.9)

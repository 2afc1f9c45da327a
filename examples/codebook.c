/* Learns two words from points, and turns other points into a signature. */
#include "check.h"

#include <nlds/nlds.h>

int main(void)
{
    const double training[6 * 2] = {0, 0, 1, 0, 0, 1, 9, 9, 10, 9, 9, 10};
    const double points[4 * 2] = {1, 1, 8, 8, 9, 8, 10, 10};

    nlds_kmeans *kmeans = NULL;
    nlds_codebook *codebook = NULL;
    CHECK(nlds_kmeans_create(&kmeans));
    CHECK(nlds_kmeans_set_word_count(kmeans, 2));
    CHECK(nlds_kmeans_fit(kmeans, NULL, 2, training, 6, &codebook));
    double signature[2];
    CHECK(nlds_codebook_signature(codebook, NULL, points, 4, signature, 2));

    double words[2][2];
    CHECK(nlds_codebook_get_words(codebook, *words, 4));
    for (size_t i = 0; i < nlds_codebook_get_word_count(codebook); i++) {
        printf("word (%.2f, %.2f) has share %g\n", words[i][0], words[i][1], signature[i]);
    }
    nlds_codebook_destroy(codebook);
    nlds_kmeans_destroy(kmeans);
    return EXIT_SUCCESS;
}

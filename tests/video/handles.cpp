// Tests nlds.hpp. Under AddressSanitizer, a handle that does not free its object fails it too.
#include <nlds/nlds.hpp>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#define EXPECT(condition) expect(condition, __LINE__)

namespace
{

void expect(bool holds, int line)
{
    if (!holds) {
        std::fprintf(stderr, "%s:%d: failed\n", __FILE__, line);
        std::exit(EXIT_FAILURE);
    }
}

static_assert(sizeof(nlds::hoof) == sizeof(nlds_hoof *));
static_assert(!std::is_copy_constructible_v<nlds::hoof>);
static_assert(std::is_nothrow_move_constructible_v<nlds::hoof>);
static_assert(std::is_convertible_v<const nlds::hoof &, const nlds_hoof *>);
static_assert(!std::is_convertible_v<nlds::hoof, nlds_hoof *>, "a temporary's pointer dangles");
static_assert(!std::is_convertible_v<nlds_hoof *, nlds::hoof>, "ownership is taken explicitly");

void handles_own_move_and_lend()
{
    nlds::hoof first = nlds::make<nlds_hoof_create>(8);
    nlds::check(nlds_hoof_set_bands(first, 3));
    nlds::hoof second;
    EXPECT(!second);
    second = std::exchange(first, {});
    EXPECT(!first && nlds_hoof_get_size(second) == 24);
    second = nlds::make<nlds_hoof_create>(5);
    nlds::hoof third(second.release());
    EXPECT(!second && nlds_hoof_get_size(third) == 5);
}

template <class Call>
void expect_error(nlds_status status, const char *words, Call call)
{
    try {
        call();
    } catch (const nlds::error &failure) {
        EXPECT(nlds_context_set_threads(nullptr, 1) != NLDS_OK); // replaces the library's sentence
        EXPECT(failure.status() == status && std::strstr(failure.what(), words));
        return;
    }
    EXPECT(false);
}

void failures_become_exceptions()
{
    expect_error(NLDS_ERROR_ARGUMENT, "bins", [] { nlds::make<nlds_hoof_create>(0); });
    expect_error(NLDS_ERROR_STATE, "clip", [] {
        nlds::recognizer empty = nlds::make<nlds_recognizer_create>();
        nlds::check(nlds_recognizer_train(empty, nullptr));
    });
}

void results_of_calls_are_owned()
{
    const double series[] = {1, 0.5, 0.3, 0.1, 0.08, 0.02};
    nlds::context context = nlds::make<nlds_context_create>();
    nlds::kernel kernel = nlds::make<nlds_kernel_create>(NLDS_KERNEL_LINEAR);
    nlds::identifier identifier = nlds::make<nlds_identifier_create>(kernel, 1);
    std::vector<nlds::system> systems;
    systems.push_back(nlds::make<nlds_identifier_fit>(identifier, context, 1, series, 6));
    systems.push_back(nlds::make<nlds_identifier_fit>(identifier, NULL, 1, series, 1));
    EXPECT(nlds_system_get_order(systems[0]) == 1 && nlds_system_get_order(systems[1]) == 0);
}

void vectors_of_handles_pass_to_calls_on_sets()
{
    const double slow[] = {1, 0.9, 0.7, 0.6, 0.3, 0.1};
    const double fast[] = {1, -0.8, 0.7, -0.6, 0.3, -0.2};
    const double *series[] = {slow, fast};
    const std::size_t lengths[] = {6, 6};
    nlds::kernel kernel = nlds::make<nlds_kernel_create>(NLDS_KERNEL_LINEAR);
    nlds::identifier identifier = nlds::make<nlds_identifier_create>(kernel, 1);
    std::vector<nlds::system> systems(2);
    nlds::check(nlds_identifier_fit_many(identifier, nullptr, 1, series, lengths, 2,
                                         nlds::into(systems), systems.size()));
    EXPECT(nlds_identifier_fit_many(identifier, nullptr, 0, series, lengths, 2, nlds::into(systems),
                                    systems.size()) != NLDS_OK);
    double all[4];
    nlds::check(nlds_martin_distances(nullptr, nlds::pointers(systems), 2, nlds::pointers(systems),
                                      2, all, 4));
    EXPECT(all[0] == 0 && all[1] > 0.1 && all[1] == all[2]);
    nlds::collection collection =
        nlds::make<nlds_collection_create_martin>(nullptr, nlds::pointers(systems), systems.size());
    EXPECT(nlds_collection_get_count(collection) == 2);
}

} // namespace

int main()
try {
    handles_own_move_and_lend();
    failures_become_exceptions();
    results_of_calls_are_owned();
    vectors_of_handles_pass_to_calls_on_sets();
    return EXIT_SUCCESS;
} catch (const std::exception &failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return EXIT_FAILURE;
}

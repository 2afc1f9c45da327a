/** @file
 *  Owning handles and exceptions for C++17. The calls stay those of the C interface:
 *
 *      nlds::hoof hoof = nlds::make<nlds_hoof_create>(32);
 *      nlds::check(nlds_hoof_set_bands(hoof, 3));
 */
#ifndef NLDS_NLDS_HPP
#define NLDS_NLDS_HPP

#include <nlds/nlds.h>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

/** The C++ conveniences. */
namespace nlds
{

/** A failed call. `what()` is the sentence from nlds_last_error(). */
class error : public std::runtime_error
{
  public:
    /** Keeps the status, and a copy of the sentence. */
    error(nlds_status status, const char *sentence) : std::runtime_error(sentence), status_(status)
    {
    }

    /** The status that the call returned. */
    nlds_status status() const noexcept { return status_; }

  private:
    nlds_status status_;
};

/** Throws nlds::error unless the status is #NLDS_OK. Use it on the thread that made the call. */
inline void check(nlds_status status)
{
    if (status != NLDS_OK) {
        throw error(status, nlds_last_error());
    }
}

/** @cond */
namespace detail
{
template <class Object>
struct destroyer;
}
/** @endcond */

/** Owns one object. It is a `std::unique_ptr` that also passes where a C call takes the pointer. */
template <class Object>
class handle : public std::unique_ptr<Object, detail::destroyer<Object>>
{
  public:
    /** Owns nothing. */
    handle() noexcept = default;

    /** Takes over an object that a C call made. */
    explicit handle(Object *object) noexcept { this->reset(object); }

    /** Lends the pointer. */
    operator Object *() const &noexcept { return this->get(); }

    /** A temporary lends nothing, since its pointer would dangle. */
    operator Object *() const && = delete;
};

/** Lends a vector of handles to a call on sets, until the end of the statement:
 *
 *      nlds_martin_distances(context, nlds::pointers(a), a.size(), nlds::pointers(b), b.size(),
 * ...)
 */
template <class Object>
class pointers
{
  public:
    /** Gathers the handles' pointers. */
    explicit pointers(const std::vector<handle<Object>> &handles)
        : objects_(handles.begin(), handles.end())
    {
    }

    /** The array of pointers. */
    operator const Object * const *() const noexcept { return objects_.data(); }

  private:
    std::vector<const Object *> objects_;
};

/** Lets a call fill a vector of handles, which has its size already. The handles own the new
 *  objects from the end of the statement; those that get none stay as they were.
 *
 *      nlds_identifier_fit_many(..., count, nlds::into(systems), systems.size())
 */
template <class Object>
class into
{
  public:
    /** Makes room for one pointer for each handle. */
    explicit into(std::vector<handle<Object>> &handles)
        : handles_(handles), objects_(handles.size())
    {
    }

    /** @cond */
    into(const into &) = delete;
    into &operator=(const into &) = delete;
    /** @endcond */

    /** Hands the new objects over. */
    ~into()
    {
        for (std::size_t i = 0; i < objects_.size(); i++) {
            if (objects_[i] != nullptr) {
                handles_[i].reset(objects_[i]);
            }
        }
    }

    /** The array that the call writes to. */
    operator Object **() noexcept { return objects_.data(); }

  private:
    std::vector<handle<Object>> &handles_;
    std::vector<Object *> objects_;
};

/** @cond */
#define NLDS_HANDLE(name)                                                                          \
    template <>                                                                                    \
    struct detail::destroyer<nlds_##name> {                                                        \
        void operator()(nlds_##name *object) const noexcept { nlds_##name##_destroy(object); }     \
    };                                                                                             \
    using name = handle<nlds_##name> /* NOLINT(bugprone-macro-parentheses) */

NLDS_HANDLE(binet_cauchy);
NLDS_HANDLE(clip);
NLDS_HANDLE(codebook);
NLDS_HANDLE(collection);
NLDS_HANDLE(context);
NLDS_HANDLE(cuboids);
NLDS_HANDLE(deflicker);
NLDS_HANDLE(feed);
NLDS_HANDLE(detector);
NLDS_HANDLE(embedder);
NLDS_HANDLE(emd);
NLDS_HANDLE(fisher_encoder);
NLDS_HANDLE(fisher_fitter);
NLDS_HANDLE(hoof);
NLDS_HANDLE(identifier);
NLDS_HANDLE(intervals);
NLDS_HANDLE(kernel);
NLDS_HANDLE(kmeans);
NLDS_HANDLE(logcov);
NLDS_HANDLE(mixture);
NLDS_HANDLE(mixture_fitter);
NLDS_HANDLE(point_set);
NLDS_HANDLE(prediction);
NLDS_HANDLE(recognizer);
NLDS_HANDLE(ridge);
NLDS_HANDLE(scanner);
NLDS_HANDLE(scorer);
NLDS_HANDLE(system);
#undef NLDS_HANDLE

namespace detail
{
/* Takes the call's own parameter types, so that literals and NULL convert as they do in C. */
template <auto Call, class Parameters, std::size_t... Input>
struct maker {
    auto operator()(std::tuple_element_t<Input, Parameters>... inputs) const
    {
        std::remove_pointer_t<std::tuple_element_t<sizeof...(Input), Parameters>> object = nullptr;
        check(Call(inputs..., &object));
        return handle<std::remove_pointer_t<decltype(object)>>(object);
    }
};

template <auto Call, class Parameters, std::size_t... Input>
maker<Call, Parameters, Input...> with_inputs(std::index_sequence<Input...>);

template <auto Call, class... Parameter>
auto maker_for(nlds_status (*)(Parameter...))
    -> decltype(with_inputs<Call, std::tuple<Parameter...>>(
        std::make_index_sequence<sizeof...(Parameter) - 1>()));
} // namespace detail
/** @endcond */

/** Runs any C call whose last parameter receives a new object (`_create`, `_fit`, `_load`,
 *  `_predict`), given the other arguments. It returns the owning handle, or throws nlds::error.
 *  Each object `nlds_x` has the alias `nlds::x` for its handle. */
template <auto Call>
inline constexpr decltype(detail::maker_for<Call>(Call)) make{};

} // namespace nlds

#endif

// The layout records, in the format of src/msl/layout_record.h. Every field is one 64-bit word, so
// nesting these structs writes a type's description out in order, with no padding and no pointers.
#pragma once

namespace __galvan {

enum : unsigned long {
  kind_opaque,
  kind_scalar,
  kind_vector,
  kind_matrix,
  kind_array,
  kind_struct,
  kind_pointer,
};

enum : unsigned long { flavor_plain, flavor_atomic, flavor_packed, unnamed = 0xffffffff };

// The type's galvan_scalar_t, or 0.
template <class T>
constexpr unsigned long scalar_code() {
  if constexpr (is_in<T, category_enum>) {
    return scalar_code<__underlying_type(T)>();
  } else if constexpr (is_in<T, integer_categories>) {
    const unsigned long is_signed = is_in<T, category_signed>;
    return (sizeof(T) == 1 ? 3 : sizeof(T) == 2 ? 5 : sizeof(T) == 4 ? 7 : 9) - is_signed;
  } else {
    return is_in<T, category_bool>     ? 1
           : is_in<T, category_half>   ? 10
           : is_in<T, category_bfloat> ? 11
           : is_in<T, category_float>  ? 12
                                       : 0;
  }
}

template <class T, unsigned long Kind, unsigned long Scalar, unsigned long Name,
          unsigned long Count>
using type_header = values<Kind, Scalar, Name, sizeof(T), alignof(T), Count>;

// The translator gives each struct an alias `__galvan_members<Self>` of one of these.
template <unsigned long Name, unsigned long Offset, class T>
struct member;
template <unsigned long Name, class... Member>
struct members {};
template <unsigned long Name>
struct hidden_members {};
// The last of these reaches to the end of the struct, so they do not describe it as a base.
template <unsigned long Name, class... Member>
struct last_members {};

template <class Base, class Self, class = void>
struct inherited : identity_type<void> {};
template <class Base, class Self>
struct inherited<Base, Self, decltype(void(sizeof(typename Base::template __galvan_members<Self>)))>
    : identity_type<typename Base::template __galvan_members<Self>> {};
template <class Base, class Self>
using members_of = typename inherited<Base, Self>::type;

// Puts the bases' members first. One base that cannot list its members hides all.
template <class Own, class... Base>
struct joined : identity_type<Own> {};
template <template <unsigned long, class...> class List, unsigned long Name, class... Own,
          class Base, class... Rest>
struct joined<List<Name, Own...>, Base, Rest...> {
  template <unsigned long BaseName, class... Inherited, class... Later>
  static List<Name, Inherited..., Later...> join(members<BaseName, Inherited...>*,
                                                 List<Name, Later...>*);
  static hidden_members<Name> join(...);
  using type =
      decltype(join((Base*)nullptr, (typename joined<List<Name, Own...>, Rest...>::type*)nullptr));
};
template <class Own, class... Base>
using with_bases = typename joined<Own, Base...>::type;

template <class T, class Members>
struct struct_description;

template <class T, class = void>
struct class_description {
  type_header<T, scalar_code<T>() ? kind_scalar : kind_opaque, scalar_code<T>(),
              scalar_code<T>() ? flavor_plain : unnamed, scalar_code<T>() != 0>
      header;
};
template <class T>
struct class_description<T, decltype(void(sizeof(typename T::template __galvan_members<T>)))>
    : struct_description<T, typename T::template __galvan_members<T>> {};

template <class T, class = void>
struct sized_description {
  values<kind_opaque, 0, unnamed, 0, 1, 0> header;
};
template <class T>
struct sized_description<T, decltype(void(sizeof(T*)), void(sizeof(T[1])))> : class_description<T> {
};

template <class T>
struct description : sized_description<T> {};

template <class T, unsigned long Kind, unsigned long Scalar, unsigned long Name,
          unsigned long Count, class Element>
struct sequence_description {
  type_header<T, Kind, Scalar, Name, Count> header;
  description<plain<Element>> element;
};

template <class T>
constexpr unsigned long pointee_code = scalar_code<T>();
template <class T, int N, bool Packed>
constexpr unsigned long pointee_code<__vector::vec<T[N], Packed>> = scalar_code<T>();

template <class T>
constexpr unsigned long is_constant = 0;
template <class T>
constexpr unsigned long is_constant<const T> = 1;

template <class T>
struct description<T*> {
  type_header<T*, kind_pointer, pointee_code<plain<T>>, is_constant<T>, 1> header;
};
template <class T, unsigned long N>
struct description<T[N]> : sequence_description<T[N], kind_array, 0, 0, N, T> {};
template <class T>
struct description<T[]> {
  values<kind_array, 0, 0, 0, alignof(T), 0> header;
  description<plain<T>> element;
};
template <class T, unsigned long N>
struct description<metal::array<T, N>>
    : sequence_description<metal::array<T, N>, kind_array, 0, 0, N, T> {};
template <class T, int N, bool Packed>
struct description<__vector::vec<T[N], Packed>>
    : sequence_description<__vector::vec<T[N], Packed>, kind_vector, scalar_code<T>(),
                           Packed ? flavor_packed : flavor_plain, N, T> {};
template <class T, int Columns, int Rows>
struct description<metal::matrix<T, Columns, Rows>>
    : sequence_description<metal::matrix<T, Columns, Rows>, kind_matrix, scalar_code<T>(), 0,
                           Columns, __vector::vec<T[Rows], false>> {};
template <class T>
struct description<metal::atomic<T>> {
  type_header<T, kind_scalar, scalar_code<T>(), flavor_atomic, 1> header;
};

template <unsigned long Name, unsigned long Offset, class T>
struct member {
  values<Name, Offset> position;
  description<plain<T>> type;
};

template <class T, unsigned long Name, class... Member>
struct struct_description<T, members<Name, Member...>>
    : type_header<T, kind_struct, 0, Name, sizeof...(Member)>, Member... {};
template <class T, unsigned long Name, class... Member>
struct struct_description<T, last_members<Name, Member...>>
    : struct_description<T, members<Name, Member...>> {};
template <class T, unsigned long Name>
struct struct_description<T, hidden_members<Name>> : type_header<T, kind_opaque, 0, Name, 0> {};

template <class Parameter>
struct parameter_description {
  description<typename Parameter::pointee> type;
};
template <class Parameters>
struct parameter_descriptions;
template <class... Parameter>
struct parameter_descriptions<list<Parameter...>> : values<0>,
                                                    parameter_description<Parameter>... {};

constexpr unsigned long record_magic = 0x8e67a1d3c5f2b947;

template <class Facts, class Parameters, unsigned long TextSize>
struct kernel_record {
  struct numbers {
    using Types = parameter_descriptions<Parameters>;
    values<record_magic, 0xd1c09b3e7a54f601, sizeof(Facts), sizeof(Types), TextSize> header;
    Facts facts;
    Types types;
  } words;
  char text[TextSize];
};

template <unsigned long Ordinal, unsigned long Size, unsigned long Alignment>
__attribute__((
    used)) static const values<record_magic, 0xd1c09b3e7a54f602, Ordinal, Size, Alignment>
    variable_record{};

// `Aligned` has the alignment that the declaration's attributes ask for.
template <class T, class Aligned, unsigned Ordinal>
__GALVAN_INLINE T& threadgroup_variable() {
  constexpr unsigned alignment = alignof(Aligned) > alignof(T) ? alignof(Aligned) : alignof(T);

  (void)&variable_record<Ordinal, sizeof(T), alignment>;
  return *static_cast<T*>(threadgroup_storage<sizeof(T), alignment, Ordinal>());
}

}  // namespace __galvan

// PostgreSQL's most used headers, made safe to mix with C++ ones in any order.
#pragma once

#include <libintl.h>

#include <algorithm>
#include <cstdio>
#include <string>

#include "index.pb.h"
#include "plan.pb.h"

extern "C" {
#include <postgres.h>
// The others assume that postgres.h came first.
#include <catalog/pg_type_d.h>
#include <fmgr.h>
#include <miscadmin.h>
#include <nodes/makefuncs.h>
#include <nodes/nodeFuncs.h>
#include <nodes/pg_list.h>
#include <utils/builtins.h>
#include <utils/datetime.h>
#include <utils/lsyscache.h>
#include <utils/rel.h>
}

// These macros would rename the functions that C++ headers call.
#undef dgettext
#undef dngettext
#undef fprintf
#undef gettext
#undef ngettext
#undef printf
#undef snprintf
#undef sprintf
#undef strerror
#undef vfprintf
#undef vprintf
#undef vsnprintf
#undef vsprintf
// And these the names in our messages.
#undef YEAR
#undef MONTH
#undef DAY
#undef HOUR
#undef MINUTE
#undef SECOND

// PostgreSQL 15 leaves it empty, which would hide the module's entry points.
#undef PGDLLEXPORT
#define PGDLLEXPORT __attribute__((visibility("default")))

namespace hbase_fdw {

// Lets a range-for walk a List of pointers: `for (Expr* item : Items<Expr>(list))`.
template <class T>
class Items {
 public:
  struct Iterator {
    const ListCell* cell;
    T* operator*() const { return static_cast<T*>(cell->ptr_value); }
    void operator++() { ++cell; }
    bool operator==(const Iterator&) const = default;
  };

  explicit Items(const List* list) : list_(list) {}
  [[nodiscard]] Iterator begin() const { return {list_ ? list_->elements : nullptr}; }
  [[nodiscard]] Iterator end() const { return {list_ ? list_->elements + list_->length : nullptr}; }

 private:
  const List* list_;
};

template <class T>
T* Nth(const List* list, int index) {
  if (list == NIL) pg_unreachable();  // The analyzer cannot tell this from list_length.
  return static_cast<T*>(list_nth(list, index));
}

// Views a node as its own type, or as a Node or Expr. The caller knows which it is.
template <class T>
T* As(const void* node) {
  return static_cast<T*>(const_cast<void*>(node));
}

template <class T>
T* Copy(const T* node) {
  return static_cast<T*>(copyObjectImpl(node));
}

// A plain struct in the current memory context.
template <class T>
T* Allocate(const T& value) {
  static_assert(std::is_trivially_destructible_v<T>);
  return new (palloc(sizeof(T))) T(value);
}

// Calls `visit` on each child of an expression, until it returns true.
template <class F>
bool AnyChild(const void* node, F visit) {
  bool (*walker)(Node*, F*) = [](Node* child, F* call) { return child && (*call)(child); };
  return expression_tree_walker(
      As<Node>(node), reinterpret_cast<bool (*)()>(reinterpret_cast<void (*)()>(walker)), &visit);
}

// A copy of an expression's top node, over what `map` gives for each of its children.
template <class F>
Node* MapChildren(const void* node, F map) {
  Node* (*mutator)(Node*, F*) = [](Node* child, F* call) {
    return child ? (*call)(child) : nullptr;
  };
  return expression_tree_mutator(
      As<Node>(node), reinterpret_cast<Node* (*)()>(reinterpret_cast<void (*)()>(mutator)), &map);
}

// Casts that change no bytes, as from varchar to text.
inline Expr* WithoutRelabeling(const void* expression) {
  while (IsA(expression, RelabelType)) expression = As<RelabelType>(expression)->arg;
  return As<Expr>(expression);
}

}  // namespace hbase_fdw

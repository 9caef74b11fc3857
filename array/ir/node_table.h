#pragma once

#include <memory>
#include <utility>

#include "weft/array/ir/node.h"

namespace weft::detail {

// The storage of every NodeTable. A table is known by an address.
class NodeTables {
 private:
  template <class Entry>
  friend class NodeTable;
  friend class Node;

  using AnyEntry = std::shared_ptr<void>;

  static AnyEntry find(const void* table, const Node& node);
  // With `expected` null it replaces whatever there is. Returns what the table then holds.
  static AnyEntry replace(const void* table, const Node& node, const AnyEntry* expected,
                          AnyEntry entry);
  static void erase(const Node& node);
};

// A side table that gives some nodes an `Entry`, for what one part of weft needs to know of a few
// of them. There is one table for each type of entry, and an entry goes when its node is freed. A
// node that has one is never overwritten in place, since the entry may describe its old value.
//
// Any thread may call these, unless it holds a `process_mutex`. Looking up a node that is in no
// table takes no lock.
template <class Entry>
class NodeTable {
 public:
  using Pointer = std::shared_ptr<Entry>;

  // Null if the node has no entry.
  static Pointer find(const Node& node) {
    return node.is_in_a_table() ? std::static_pointer_cast<Entry>(NodeTables::find(&id_, node))
                                : nullptr;
  }

  static void set(const Node& node, Pointer entry) {
    NodeTables::replace(&id_, node, nullptr, std::move(entry));
  }

  // Sets the entry only if it is still `expected`, which may be null. Returns what it then is.
  static Pointer compare_and_set(const Node& node, const Pointer& expected, Pointer entry) {
    const NodeTables::AnyEntry old = expected;
    return std::static_pointer_cast<Entry>(NodeTables::replace(&id_, node, &old, std::move(entry)));
  }

 private:
  static constinit inline char id_ = 0;
};

}  // namespace weft::detail

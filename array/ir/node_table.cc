#include "weft/array/ir/node_table.h"

#include <mutex>
#include <unordered_map>

#include "weft/array/base/fork.h"
#include "weft/array/base/process_mutex.h"
#include "weft/array/base/small_vector.h"

// No entry is destroyed under the lock, because that may free other nodes.
namespace weft::detail {
namespace {

struct Cell {
  const void* table;
  std::shared_ptr<void> entry;
};
using Rows = std::unordered_map<const Node*, SmallVector<Cell, 1>>;

Rows& rows() {
  return lazy_global([] { return Rows(); });
}

}  // namespace

NodeTables::AnyEntry NodeTables::find(const void* table, const Node& node) {
  const std::lock_guard lock(process_mutex<NodeTables>());
  for (const Cell& cell : rows().at(&node)) {
    if (cell.table == table) return cell.entry;
  }
  return nullptr;
}

NodeTables::AnyEntry NodeTables::replace(const void* table, const Node& node,
                                         const AnyEntry* expected, AnyEntry entry) {
  const std::lock_guard lock(process_mutex<NodeTables>());
  SmallVector<Cell, 1>& row = rows()[&node];
  node.is_in_a_table_.store(true, std::memory_order_release);
  Cell* cell = row.begin();
  while (cell != row.end() && cell->table != table) ++cell;
  if (cell == row.end()) cell = &row.emplace_back(Cell{table, nullptr});
  if (expected == nullptr || *expected == cell->entry) cell->entry.swap(entry);
  return cell->entry;
}

void NodeTables::erase(const Node& node) {
  Rows::node_type removed;
  const std::lock_guard lock(process_mutex<NodeTables>());
  removed = rows().extract(&node);
}

}  // namespace weft::detail

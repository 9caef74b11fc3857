#pragma once

#include <cstddef>
#include <cstdint>

// What JavaScript provides. wasm/src/webgpu/imports.ts is the other end.
namespace weft::detail::gpu::webgpu::js {

// Names a queue, memory, pipeline or reading of JavaScript's.
enum class Handle : int32_t {};

struct Range {
  Handle memory;
  uint32_t offset;
  uint32_t bytes;
};

#define WEFT_IMPORT(name) [[clang::import_module("webgpu"), clang::import_name(#name)]]

WEFT_IMPORT(allocate) Handle allocate(Handle queue, uint32_t bytes);
// The first `outputs` of the storage buffers are written.
WEFT_IMPORT(compile)
Handle compile(Handle queue, const char* wgsl, size_t size, int outputs, int buffers);
WEFT_IMPORT(read_later) Handle read_later(Handle queue, const Range& from);
// Work that was queued with the object still runs.
WEFT_IMPORT(release) void release(Handle object);

// There is a range for each of the pipeline's storage buffers.
WEFT_IMPORT(dispatch)
void dispatch(Handle queue, Handle pipeline, const Range* buffers, const uint32_t* parameters,
              size_t words, uint32_t columns, uint32_t rows);
WEFT_IMPORT(clear) void clear(Handle queue, const Range& range);
WEFT_IMPORT(copy) void copy(Handle queue, const Range& from, const Range& to);
WEFT_IMPORT(write) void write(Handle queue, const std::byte* from, const Range& to);
WEFT_IMPORT(submit) void submit(Handle queue);

WEFT_IMPORT(is_lost) bool is_lost(Handle queue);
// Of memory, since the last call.
WEFT_IMPORT(ran_out) bool ran_out(Handle queue);
WEFT_IMPORT(is_spoilt) bool is_spoilt(Handle memory);
WEFT_IMPORT(has_arrived) bool has_arrived(Handle reading);
// Copies out what has arrived.
WEFT_IMPORT(collect) void collect(Handle reading, std::byte* to);

#undef WEFT_IMPORT

}  // namespace weft::detail::gpu::webgpu::js

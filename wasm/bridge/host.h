#pragma once

#include <cstddef>
#include <cstdint>

// What JavaScript provides. src/module.ts is the other end.
namespace weft::detail::host {

#define WEFT_IMPORT(name) [[clang::import_module("weft"), clang::import_name(#name)]]

// A message from JavaScript is a series of numbers, which refer by position to the strings, typed
// arrays and functions that come with it.

WEFT_IMPORT(next) double next();
// Copies the bytes of an attachment.
WEFT_IMPORT(fill) void fill(int attachment, void* bytes);
// Keeps an attached function until `forget`, and gives its id.
WEFT_IMPORT(keep) int keep(int attachment);
WEFT_IMPORT(forget) void forget(int id);

// A message to JavaScript is built on a stack there.

WEFT_IMPORT(push_none) void push_none();
WEFT_IMPORT(push_bool) void push_bool(bool value);
WEFT_IMPORT(push_number) void push_number(double value);
WEFT_IMPORT(push_text) void push_text(const char* text, size_t size);
// JavaScript owns the handle from here on.
WEFT_IMPORT(push_array) void push_array(const void* handle);
// Replaces that many items with their list.
WEFT_IMPORT(push_list) void push_list(size_t count);
// Replaces a list of items and one of names with their record.
WEFT_IMPORT(push_record) void push_record();

// Hands over a copy of some bytes, beside the result of the call.
WEFT_IMPORT(deliver) void deliver(const std::byte* bytes, size_t size);

// Calls a kept function with the list on the stack. Its result is the next message, unless it
// threw.
WEFT_IMPORT(call_back) bool call_back(int id);

// Leaving frees every array that JavaScript has been given since the matching entry.
WEFT_IMPORT(enter_scope) void enter_scope();
WEFT_IMPORT(leave_scope) void leave_scope();

// Compiles a module whose function goes into this one's table. Null if the host refuses.
WEFT_IMPORT(load_module) void* load_module(const uint8_t* bytes, size_t size);
WEFT_IMPORT(unload_module) void unload_module(void* function);

#undef WEFT_IMPORT

}  // namespace weft::detail::host

#pragma once

namespace weft::detail::cpu {

// The processor that this thread runs on at the moment, or -1 where that is unknown.
int current_processor();

// If this thread runs on `processor`, moves it to another that its affinity allows, and leaves the
// affinity as it was. Linux often wakes a thread on the waker's processor, above all in a virtual
// machine, and then takes tens of milliseconds to part the two.
void move_away_from(int processor);

}  // namespace weft::detail::cpu

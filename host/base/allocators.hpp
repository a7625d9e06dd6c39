// GMP and FLINT abort the process when memory runs out, and no exception may pass through them.
#pragma once

namespace nimbit {

// Makes both call `handler` instead, which must not return. This affects the whole process, so it
// is for a program's main function, and the library never calls it.
void on_exhausted_number_memory(void (*handler)());

}  // namespace nimbit

#pragma once

#include <string_view>

namespace lamina {

/// Refuses a job that would need more memory on one rank than its share of the machine's, before it starts.
void require_memory(double bytes, std::string_view job, std::string_view remedy);

}  // namespace lamina

#include "core/memory.h"

#include <unistd.h>

#include "core/error.h"

namespace lamina {

void require_memory(double bytes, std::string_view job, std::string_view remedy) {
  const double available = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGE_SIZE));
  if (bytes <= available) return;
  throw input_error("{} would need about {:.3g} GB on each rank, and this machine has {:.3g} GB; {}", job, bytes / 1e9,
                    available / 1e9, remedy);
}

}  // namespace lamina

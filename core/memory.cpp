#include "core/memory.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "core/error.h"

namespace lamina {

void require_memory(double bytes, std::string_view job, std::string_view remedy) {
  static const double available = [] {
    double all = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGE_SIZE));
    if (double limit = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> limit) all = std::min(all, limit);
    for (const char* name : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "SLURM_NTASKS_PER_NODE"}) {
      if (const char* ranks = std::getenv(name)) return all / std::max(1.0, std::strtod(ranks, nullptr));
    }
    return all;
  }();
  if (bytes > available)
    throw input_error("{} would need about {:.3g} GB on each rank, and each has {:.3g} GB; {}", job, bytes / 1e9,
                      available / 1e9, remedy);
}

}  // namespace lamina

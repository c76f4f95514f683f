#include "postprocess/catalyst.h"

#include <dlfcn.h>

#include "core/error.h"

namespace lamina::post {

std::unique_ptr<Catalyst> open_catalyst(const std::vector<std::string>& scripts, const Communicator& communicator) {
  void* module = nullptr;
  communicator.together([&] {
    // Python's own modules look for its symbols among the global ones.
    module = dlopen("liblamina_catalyst.so", RTLD_NOW | RTLD_GLOBAL);
    if (module != nullptr) return;
    throw input_error(
        "--catalyst needs lamina's ParaView module ({}); install ParaView with its Python and development files, and "
        "build lamina again",
        dlerror());
  });
  return std::unique_ptr<Catalyst>(
      reinterpret_cast<decltype(&lamina_make_catalyst)>(dlsym(module, "lamina_make_catalyst"))(scripts, communicator));
}

}  // namespace lamina::post

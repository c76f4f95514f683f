#pragma once

#include "surrogate/optimiser.h"

namespace lamina::surrogate {

/// SOAP (Vyas et al. 2024). A layer's gradient G is turned into the eigenvectors of the running means of G Gᵀ and
/// Gᵀ G, Adam steps there, and the step is turned back.
void soap(const Update& update);
[[nodiscard]] std::size_t soap_state_size(const Layers& layers);

}  // namespace lamina::surrogate

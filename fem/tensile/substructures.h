#pragma once

#include "fem/tensile/linear_system.h"

namespace lamina::tensile {

/// Each rank factorises its own cells' matrix, and only the cuts between ranks are solved together. If softening makes
/// the tangent indefinite, that one solve fails and MUMPS takes over.
[[nodiscard]] std::unique_ptr<LinearSystem> make_substructures(const Mesh& mesh);

}  // namespace lamina::tensile

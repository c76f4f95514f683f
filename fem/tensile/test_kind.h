#pragma once

namespace lamina::tensile {

/// The choices of `loading.kind`, in their order.
enum class TestKind { tension, compression, shear, bending };

}  // namespace lamina::tensile

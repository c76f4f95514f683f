#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace lamina::thermal {

inline constexpr double stefan_boltzmann = 5.670374419e-8;

/// The faces of one alloy that lose heat, lumped to its slots.
class Surface {
public:
  struct Patch {
    std::int32_t slot = 0;
    int faces = 0;
    double convection = 0;  ///< in W/K
    double free_area = 0;   ///< which radiates, and which the jet reaches
  };

  explicit Surface(std::size_t slots) : place_(slots, -1) {}

  /// Adds the numbers to those of the slot. A patch without faces is gone.
  void change(const Patch& by);
  /// Removes a slot's patch and returns it.
  Patch take(std::int32_t slot);

  [[nodiscard]] std::span<const Patch> patches() const { return patches_; }

private:
  std::vector<Patch> patches_;
  std::vector<std::int32_t> place_;
};

}  // namespace lamina::thermal

#pragma once

#include <memory>

#include "core/case.h"
#include "core/communicator.h"
#include "core/field_view.h"
#include "core/progress.h"
#include "fem/tensile/mesh.h"
#include "fem/tensile/simulated_curve.h"

namespace lamina::materials {
struct Material;
}
namespace lamina::mechanics {
class Equilibrium;
struct MaterialChange;
}  // namespace lamina::mechanics

namespace lamina::tensile {

struct FlowHistory;

/// Tests a specimen. The mesh and the linear system are made once and serve any number of materials and loadings.
class Solver {
public:
  Solver(const Case& input, const Communicator& communicator);
  ~Solver();

  /// Whether this solver was made for the case's specimen and mesh.
  [[nodiscard]] bool suits(const Case& input) const { return read_specimen(input) == specimen_; }
  [[nodiscard]] const Specimen& specimen() const { return specimen_; }
  [[nodiscard]] const Mesh& mesh() const { return mesh_; }

  /// Observers see each point of the curve; their time is the displacement in millimetres.
  [[nodiscard]] SimulatedCurve run(const Case& input, const Observers& observers, Progress& progress);
  /// The same with another material than the case's.
  [[nodiscard]] SimulatedCurve run(const Case& input, const materials::Material& material, const Observers& observers,
                                   Progress& progress);

  // These two need a mesh that lies on one rank, and a material whose stress does not fade.
  /// The curve with its derivatives by the parameters that the changes stand for.
  [[nodiscard]] SimulatedCurve differentiate(const Case& input, const materials::Material& material,
                                             const std::vector<mechanics::MaterialChange>& changes);
  /// The curve, and how the cells flowed.
  [[nodiscard]] SimulatedCurve trace(const Case& input, const materials::Material& material, FlowHistory& history);

private:
  [[nodiscard]] SimulatedCurve follow(const Case& input, const materials::Material& given,
                                      std::vector<mechanics::MaterialChange> changes, FlowHistory* history,
                                      const Observers& observers, Progress& progress);

  Specimen specimen_;
  Mesh mesh_;
  std::unique_ptr<mechanics::Equilibrium> equilibrium_;
};

}  // namespace lamina::tensile

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/case.h"
#include "core/communicator.h"
#include "core/field_view.h"
#include "core/progress.h"
#include "fem/tensile/mesh.h"

namespace lamina::tensile {

class Equilibrium;
class Material;

/// The outcome of one test. The curve starts at zero and holds only points that converged.
struct Test {
  std::vector<double> displacement;
  std::vector<double> force;
  std::vector<double> extensometer;        ///< empty if it spans the whole specimen
  std::vector<double> max_plastic_strain;  ///< anywhere in the specimen
  std::string failure;                     ///< why the curve ends early; empty if it does not

  /// From here on most of the specimen unloads, and the curve depends on the cell size.
  struct Localisation {
    double displacement;
    double cell_size;
  };
  std::optional<Localisation> localisation;
  std::vector<double> jumps;  ///< displacements at which the specimen snapped to a new equilibrium
  int steps = 0;
  int iterations = 0;
};

/// Pulls a specimen. The mesh and the linear system are made once and serve any number of materials and loadings.
class Solver {
public:
  Solver(const Case& input, const Communicator& communicator);
  ~Solver();

  /// Whether this solver was made for the case's specimen and mesh.
  [[nodiscard]] bool suits(const Case& input) const { return read_specimen(input) == specimen_; }
  [[nodiscard]] const Specimen& specimen() const { return specimen_; }
  [[nodiscard]] const Mesh& mesh() const { return mesh_; }

  /// Observers see each point of the curve; their time is the displacement in millimetres.
  [[nodiscard]] Test run(const Case& input, const Observers& observers, Progress& progress);
  /// The same with another material than the case's.
  [[nodiscard]] Test run(const Case& input, const Material& material, const Observers& observers, Progress& progress);

private:
  Specimen specimen_;
  Mesh mesh_;
  std::unique_ptr<Equilibrium> equilibrium_;
};

}  // namespace lamina::tensile

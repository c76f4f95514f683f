#pragma once

#include "fem/tensile/specimen.h"
#include "workflows/identification/measured_tests.h"

namespace lamina::tensile {

/// The FE test that stands for measured ones. Its travel over `length` is their strain, and its force over `area` their
/// stress.
struct VirtualSpecimen {
  Case input;
  double length = 0;
  double area = 0;
  bool is_uniform = true;
  std::string text;  ///< what it is, for people
};

/// The sizes that the case's specimen has, for what a file leaves open.
[[nodiscard]] calibration::Sizes usual_sizes(const Case& input);
/// Whether the record is the travel of the grips of a shape that the case knows.
[[nodiscard]] bool follows_shape(const Case& input, const calibration::Record& record);
/// The case's specimen with the record's sizes.
[[nodiscard]] Case with_sizes(const Case& input, const calibration::Record& record);
/// The length of a plain bar of the narrow part's area that is as stiff as the specimen.
[[nodiscard]] double equivalent_length(const Case& input);

/// Whether enough is known of the specimen to model its neck.
[[nodiscard]] bool can_neck(const Case& input, const MeasuredTests& tests);
/// A specimen that the case describes is taken as it is. Otherwise the virtual specimen is a bar of the measured
/// length: of one cell up to the peak, and meshed and slightly waisted if it `necks`.
[[nodiscard]] VirtualSpecimen make_virtual_specimen(const Case& input, const MeasuredTests& tests, bool necks);

/// The virtual specimen with this material, and with any sizes that were fitted.
[[nodiscard]] VirtualSpecimen loaded_with(VirtualSpecimen virtual_specimen, const Case& material,
                                          const Parameters& sizes = {});

/// The virtual specimen with cells twice as large, if it is one of solids whose mesh follows a cell size.
[[nodiscard]] std::optional<VirtualSpecimen> coarsened(const VirtualSpecimen& virtual_specimen);

/// The strains at which a model is compared with the tests, up to a little past `last`: so many in the elastic range
/// and the knee, and so many beyond.
[[nodiscard]] std::vector<double> model_strains(const MeasuredTests& tests, double last, std::size_t in_knee,
                                                std::size_t beyond);

/// Whether the specimen's result depends on its mesh, and `cell_size` sets that mesh.
[[nodiscard]] inline bool follows_cell_size(const Specimen& specimen) {
  return !specimen.is_uniform() && specimen.cells.empty() && specimen.file.path.empty();
}

/// Whether a neck takes solids; `thickness` is 0 for a round bar. A neck in a flat metal bar thins it within about one
/// thickness, which plane stress cannot show; unless the case's cells are as large as shells.
[[nodiscard]] bool necks_in_solids(const Case& input, bool is_metal, double thickness);

}  // namespace lamina::tensile

#pragma once

#include <memory>

#include "core/field_view.h"
#include "fem/thermal/heat_solver.h"
#include "workflows/checkpoint_file.h"

namespace lamina::distortion {

/// Refuses what a run would refuse, and describes its mesh. It does nothing for a case without stress. Collective.
void check_stress(const thermal::Process& process, const Job& job, Result& result);

/// Stress beside a run of the heat solver. For a case without stress it does nothing. All calls are collective.
class StressRun {
public:
  /// The case is the result's. All three must outlive this.
  StressRun(thermal::HeatSolver& heat, const Job& job, Result& result);
  ~StressRun();

  /// Observers that show `pictures` the latest displacement and stress beside the fields of the heat.
  [[nodiscard]] Observers shown_with(Observers pictures);
  /// To be called after each advance of the heat solver.
  void follow();

  /// Right after it has read the heat, as saving then changes nothing; at any time if the heat could not be saved then.
  [[nodiscard]] bool can_be_saved() const;
  /// Adds to what a checkpoint holds. `is_own` tells the blocks by their labels.
  void save_to(Json& state) const;
  [[nodiscard]] std::vector<CheckpointBlock> saved_with(std::vector<CheckpointBlock> blocks);
  [[nodiscard]] static bool is_own(const Json& label) { return label.contains("stress"); }
  /// After the heat solver has been restored.
  void restore(const CheckpointFile& file);

  /// Cools, releases and cuts the part, and adds all to the result. A failure makes that partial.
  void finish();

private:
  class Active;
  std::unique_ptr<Active> active_;
};

}  // namespace lamina::distortion

#pragma once

#include <filesystem>
#include <string>

#include "core/communicator.h"
#include "core/field_view.h"
#include "core/time_series.h"
#include "postprocess/frames.h"

namespace lamina::post {

/// Writes `fields.pvd`, and in `fields/` one compressed VTK file for each frame, into which every rank writes its
/// piece. Lengths are in millimetres. Cells without material are left out.
class VtkSeries final : public FieldObserver {
public:
  /// `communicator` has the ranks that share the mesh. All must reach its root's `folder`.
  VtkSeries(std::filesystem::path folder, Frames frames, const Communicator& communicator)
      : folder_(std::move(folder)), frames_(std::move(frames)), communicator_(communicator) {}

  [[nodiscard]] bool wants(double time) override { return frames_.is_due(time, series_.times.size()); }
  void observe(const FieldView& view) override;

  /// Of a frame's file, within the folder.
  [[nodiscard]] static std::string name_of(std::size_t frame);
  /// The times of the frames so far. To restore them, their files must be in the folder again.
  [[nodiscard]] TimeSeries& series() { return series_; }

private:
  std::filesystem::path folder_;
  Frames frames_;
  Communicator communicator_;
  TimeSeries series_;
};

}  // namespace lamina::post

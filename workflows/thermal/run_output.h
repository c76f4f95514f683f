#pragma once

#include <optional>

#include "fem/thermal/monitors/melt_pool.h"
#include "fem/thermal/monitors/probes.h"
#include "postprocess/vtk_series.h"
#include "workflows/in_situ.h"
#include "workflows/thermal/section_camera.h"

namespace lamina::thermal {

[[nodiscard]] std::vector<Point> probe_places(const Case& input, int dimension);

/// Refuses what a run would refuse before its first step: a mesh that is too large, or a probe outside it. Collective.
void check_mesh_and_probes(const Case& input, const Communicator& ranks);

/// The observers that give a run's files and plots, whether the solver or a surrogate feeds them.
class RunOutput {
public:
  enum class Shown : std::uint8_t { in_report, everywhere };  ///< everywhere: in field files and to Catalyst too

  /// A probe that lies outside the finished job is an input error. All arguments must outlive this.
  RunOutput(const Case& input, const Process& process, const Mesh& mesh, const Job& job,
            Shown shown = Shown::everywhere);

  [[nodiscard]] Monitors monitors();
  /// These need whole fields, at a few times.
  [[nodiscard]] Observers pictures();
  [[nodiscard]] const std::vector<Index>& probed_nodes() const { return probes_.points.nodes(); }
  [[nodiscard]] MeltPool& melt_pool() { return melt_pool_; }

  void restore(const std::vector<TimeSeries>& saved);
  [[nodiscard]] std::size_t field_files() { return files_ ? files_->series().times.size() : 0; }

  // These are collective.
  /// The series of the probes, the melt pool, the movie and the field files, and the peaks of the first two.
  [[nodiscard]] std::vector<TimeSeries> save();
  [[nodiscard]] Table probe_table() const;
  [[nodiscard]] PoolHistory pool_history() const { return melt_pool_.history(); }
  [[nodiscard]] std::optional<post::Movie> movie(std::string title) const;
  /// Adds `probes.csv`, `melt_pool.csv`, their plots and the movie.
  void describe(Result& result) const;
  void close(Result& result) const { close_scripts(catalyst_.get(), result); }

private:
  /// Null for an observer that the run does not have.
  [[nodiscard]] std::array<TimeSeries*, 6> series();
  void describe_probes(Result& result) const;
  void describe_pool(Result& result) const;

  const Process& process_;
  const Mesh& mesh_;
  std::vector<std::string> names_;
  Probes probes_;
  MeltPool melt_pool_;
  std::optional<post::VtkSeries> files_;
  std::optional<SectionCamera> camera_;
  std::unique_ptr<post::Catalyst> catalyst_;
};

}  // namespace lamina::thermal

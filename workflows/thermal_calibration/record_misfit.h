#pragma once

#include "core/forward_model.h"
#include "workflows/thermal_calibration/records.h"

namespace lamina::thermal {

/// The error that each record may have, in SI.
[[nodiscard]] std::vector<double> allowed_errors(const std::vector<Record>& records, const Case& input);

/// The gaps between the solver and the records, each over the error that it may have.
class RecordMisfit final : public ForwardModel {
public:
  /// What the solver gives for one case.
  struct Solved {
    Table probes, pool;
    std::vector<bool> is_steady;  ///< for each output time: the beam is well into a pass
  };

  /// Keeps the rows that the run covers, with material at the probe, whatever the time offset within `offsets`.
  RecordMisfit(Case input, std::vector<Record> records, const Solved& start, const Range& offsets);

  [[nodiscard]] static Solved solve(const Case& input, const Communicator& ranks);
  /// The solver's values at a record's rows.
  [[nodiscard]] static std::vector<double> values_at(const Record& record, const Solved& solved, double offset);
  [[nodiscard]] std::vector<double> residuals(const Solved& solved, double offset) const;
  [[nodiscard]] Response run(const Parameters& parameters, const Communicator& communicator) override;

  [[nodiscard]] const std::vector<Record>& records() const { return records_; }

private:
  Case input_;
  std::vector<Record> records_;
  std::vector<double> weights_;  ///< for each record
};

}  // namespace lamina::thermal

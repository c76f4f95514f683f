#pragma once

#include <torch/data/datasets/base.h>

#include "surrogate/dataset.h"

namespace lamina::surrogate {

/// Rows as a data set of `torch::data`, for `torch::data::make_data_loader`. A batch's `data` and `target` are matrices
/// of floats with a row for each index. It copies only batches, so the rows must outlive it.
class TorchDataset : public torch::data::datasets::BatchDataset<TorchDataset, torch::data::Example<>> {
public:
  explicit TorchDataset(const Dataset& rows) : x_(view(rows.x, rows.inputs)), y_(view(rows.y, rows.outputs)) {}
  explicit TorchDataset(Dataset&&) = delete;

  torch::data::Example<> get_batch(c10::ArrayRef<std::size_t> indices) override {
    const at::Tensor index = at::tensor(std::vector<std::int64_t>(indices.begin(), indices.end()), at::kLong);
    return {x_.index_select(0, index), y_.index_select(0, index)};
  }

  [[nodiscard]] c10::optional<std::size_t> size() const override { return y_.size(0); }

private:
  static at::Tensor view(const std::vector<float>& values, std::size_t width) {
    return at::from_blob(const_cast<float*>(values.data()),
                         {static_cast<long>(values.size() / width), static_cast<long>(width)});
  }

  at::Tensor x_, y_;
};

}  // namespace lamina::surrogate

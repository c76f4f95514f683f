#include "postprocess/hdf5_table.h"

#include <fmt/ranges.h>
#include <hdf5.h>

#include <array>
#include <optional>

#include "core/error.h"

namespace lamina::post {
namespace {

constexpr int format_version = 1;

/// One of HDF5's identifiers, which is released with this.
class Handle {
public:
  explicit Handle(hid_t id) : id_(id) { check(id); }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { H5Idec_ref(id_); }
  operator hid_t() const { return id_; }

  static void check(hid_t status) {
    if (status < 0) throw failure("cannot write the data set; is the disk full?");
  }

private:
  hid_t id_;
};

void set_text(hid_t object, const char* name, const std::string& text) {
  const Handle type(H5Tcopy(H5T_C_S1));
  Handle::check(H5Tset_size(type, text.size()));
  const Handle attribute(H5Acreate2(object, name, type, Handle(H5Screate(H5S_SCALAR)), H5P_DEFAULT, H5P_DEFAULT));
  Handle::check(H5Awrite(attribute, type, text.data()));
}

void write_rows(hid_t set, hsize_t first, hsize_t width, const std::vector<double>& rows) {
  const std::array<hsize_t, 2> start{first, 0};
  const std::array<hsize_t, 2> size{rows.size() / width, width};
  const Handle place(H5Dget_space(set));
  Handle::check(H5Sselect_hyperslab(place, H5S_SELECT_SET, start.data(), nullptr, size.data(), nullptr));
  Handle::check(H5Dwrite(set, H5T_NATIVE_DOUBLE, Handle(H5Screate_simple(2, size.data(), nullptr)), place, H5P_DEFAULT,
                         rows.data()));
}

}  // namespace

void write_hdf5(const std::filesystem::path& file, const std::vector<Matrix>& matrices,
                const Communicator& communicator) {
  std::optional<Handle> out;
  communicator.on_root([&] {
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    set_text(out.emplace(H5Fcreate(file.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)), "format",
             fmt::format("lamina data set {}", format_version));
  });
  for (const Matrix& matrix : matrices) {
    const hsize_t width = matrix.columns.size();
    const std::array<hsize_t, 2> size{
        static_cast<hsize_t>(communicator.sum(static_cast<double>(matrix.rows.size()))) / width, width};
    std::optional<Handle> set;
    communicator.on_root([&] {
      set.emplace(H5Dcreate2(*out, matrix.name.c_str(), H5T_IEEE_F64LE,
                             Handle(H5Screate_simple(2, size.data(), nullptr)), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
      set_text(*set, "columns", fmt::format("{}", fmt::join(matrix.columns, ",")));
    });
    hsize_t written = 0;
    for (int rank = 0; rank < communicator.size(); ++rank) {
      std::vector<std::vector<double>> parcels(communicator.size());
      if (rank == communicator.rank()) parcels.front() = matrix.rows;
      const std::vector<double> rows = std::move(communicator.exchange(parcels)[rank]);
      communicator.on_root([&] {
        if (!rows.empty()) write_rows(*set, written, width, rows);
        written += rows.size() / width;
      });
    }
  }
  communicator.on_root([&] { Handle::check(H5Fflush(*out, H5F_SCOPE_GLOBAL)); });
}

}  // namespace lamina::post

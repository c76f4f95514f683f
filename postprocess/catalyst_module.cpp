// The only file that sees ParaView. It is a module of its own, loaded on demand.

#include <vtkCPDataDescription.h>
#include <vtkCPInputDataDescription.h>
#include <vtkCPProcessor.h>
#include <vtkCPPythonPipeline.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkMPI.h>
#include <vtkPointData.h>
#include <vtkPythonInterpreter.h>
#include <vtkTypeInt32Array.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>

#include "core/error.h"
#include "core/progress.h"
#include "postprocess/catalyst.h"
#include "postprocess/grid.h"

namespace lamina::post {
namespace {

/// The solver's own array if all of it is wanted as it is, else a copy.
vtkSmartPointer<vtkDoubleArray> array_of(const Field& field, const std::vector<std::size_t>& kept) {
  const auto array = vtkSmartPointer<vtkDoubleArray>::New();
  array->SetName(std::string(field.name).c_str());
  array->SetNumberOfComponents(field.components);
  if (field.shown_in_si == 1 && kept.size() * field.components == field.values.size()) {
    array->SetArray(const_cast<double*>(field.values.data()), std::ssize(field.values), 1);
    return array;
  }
  array->SetNumberOfTuples(std::ssize(kept));
  std::ranges::copy(Grid::values<double>(field, kept), array->GetPointer(0));
  return array;
}

template <class IsGhost>
void add_ghosts(vtkDataSetAttributes& to, const std::vector<std::size_t>& kept, const IsGhost& is_ghost) {
  const vtkNew<vtkUnsignedCharArray> marks;
  marks->SetName(vtkDataSetAttributes::GhostArrayName());
  for (const std::size_t i : kept) marks->InsertNextValue(is_ghost(i) ? 1 : 0);  // VTK's mark of a duplicate
  to.AddArray(marks);
}

vtkSmartPointer<vtkUnstructuredGrid> grid_of(const FieldView& view, bool is_shared) {
  const Grid kept(view, true);
  const auto grid = vtkSmartPointer<vtkUnstructuredGrid>::New();
  const vtkNew<vtkPoints> points;
  points->SetData(array_of(kept.places, kept.points));
  grid->SetPoints(points);
  const vtkNew<vtkTypeInt32Array> corners;
  corners->SetNumberOfValues(std::ssize(kept.corners));
  std::ranges::copy(kept.corners, corners->GetPointer(0));
  const vtkNew<vtkCellArray> cells;
  cells->SetData(static_cast<vtkIdType>(view.mesh.corners_per_cell()), corners);
  grid->SetCells(kept.cell_type, cells);
  for (const Field& field : view.point_fields) grid->GetPointData()->AddArray(array_of(field, kept.points));
  for (const Field& field : view.cell_fields) grid->GetCellData()->AddArray(array_of(field, kept.cells));
  if (is_shared) {
    add_ghosts(*grid->GetPointData(), kept.points, [&](std::size_t point) { return view.mesh.is_ghost[point] != 0; });
    add_ghosts(*grid->GetCellData(), kept.cells, [&](std::size_t cell) { return cell >= view.mesh.owned_cells; });
  }
  return grid;
}

// Python hands every uncaught exception to this hook, whichever way ParaView ran the script.
constexpr const char* prelude = R"python(
import os, sys, traceback
sys.dont_write_bytecode = True
def _lamina_hook(kind, error, trace):
    os.environ.setdefault("LAMINA_SCRIPT_ERROR", traceback.format_exception_only(kind, error)[-1].strip())
    if int(os.environ["LAMINA_RANK"]) == 0:
        traceback.print_exception(kind, error, trace)
def _lamina_exit(status=None):
    raise RuntimeError(f"the script called exit({status})")
sys.excepthook, sys.exit = _lamina_hook, _lamina_exit

# Without a display VTK would abort the process. The connection stays open, so that Xvfb does not reset under other ranks.
from paraview import servermanager as _lamina_manager
def _lamina_view(*arguments, _create=_lamina_manager._create_view, **named):
    import ctypes, vtkmodules.vtkRenderingOpenGL2, vtkmodules.vtkRenderingCore as core
    if core.vtkRenderWindow().IsA("vtkXOpenGLRenderWindow"):
        connect = ctypes.CDLL("libX11.so.6").XOpenDisplay
        connect.restype = ctypes.c_void_p
        if not connect(None):
            raise RuntimeError("the script draws, and there is no display; run it under xvfb-run")
    return _create(*arguments, **named)
_lamina_manager._create_view = _lamina_view
)python";

class Adaptor final : public Catalyst {
public:
  Adaptor(const std::vector<std::string>& scripts, const Communicator& communicator)
      : communicator_(communicator), handle_(communicator.handle()) {
    setenv("LAMINA_RANK", std::to_string(communicator.rank()).c_str(), 1);
    vtkMPICommunicatorOpaqueComm opaque(&handle_);
    processor_->Initialize(opaque);
    vtkPythonInterpreter::Initialize(0);
    vtkPythonInterpreter::RunSimpleString(prelude);
    description_->AddInput("grid");
    for (const std::string& script : scripts) {
      const auto pipeline = vtkCPPythonPipeline::CreateAndInitializePipeline(script.c_str(), 2);
      if (pipeline != nullptr) processor_->AddPipeline(pipeline);
      if (pipeline == nullptr) error_ = script + " cannot be loaded";
    }
    agree_on_error();
  }

  bool wants(double time) override {
    if (!error_.empty()) return false;
    const Stopwatch watch;
    description_->SetTimeData(time, step_++);
    const bool is_wanted = communicator_.max(processor_->RequestDataDescription(description_)) > 0;
    if (step_ > 1) seconds_ += watch.seconds();
    return is_wanted;
  }

  void observe(const FieldView& view) override {
    const Stopwatch watch;
    description_->GetInputDescriptionByName("grid")->SetGrid(grid_of(view, communicator_.size() > 1));
    processor_->CoProcess(description_);
    agree_on_error();
    if (step_ > 1) seconds_ += watch.seconds();
  }

  std::string finish() override {
    processor_->Finalize();
    agree_on_error();
    return error_;
  }

  [[nodiscard]] double seconds() const override { return seconds_; }

private:
  /// After an error on any rank, no rank runs a script again.
  void agree_on_error() {
    if (const char* const text = std::getenv("LAMINA_SCRIPT_ERROR")) error_ = text;
    error_ = std::ranges::max(communicator_.all_gather(error_));
  }

  Communicator communicator_;
  MPI_Comm handle_;
  vtkNew<vtkCPProcessor> processor_;
  vtkNew<vtkCPDataDescription> description_;
  vtkIdType step_ = 0;
  double seconds_ = 0;
  std::string error_;
};

}  // namespace

Catalyst* lamina_make_catalyst(const std::vector<std::string>& scripts, const Communicator& communicator) {
  return new Adaptor(scripts, communicator);
}

}  // namespace lamina::post

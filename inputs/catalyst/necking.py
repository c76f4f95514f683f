# script-version: 2.0
"""Draws the stretched specimen and its plastic strain into catalyst/ on every 10th point of the curve.
It needs a display, or xvfb-run."""

from paraview import catalyst, simple
from vtkmodules.vtkCommonDataModel import vtkBoundingBox
from vtkmodules.vtkParallelCore import vtkMultiProcessController

grid = simple.TrivialProducer(registrationName="grid")
view = simple.CreateRenderView(ViewSize=[960, 320], OrientationAxesVisibility=0, UseColorPaletteForBackground=0, Background=[1, 1, 1])
shown = simple.Show(simple.WarpByVector(Input=grid, Vectors=["POINTS", "displacement"]), view)
simple.ColorBy(shown, ("CELLS", "plastic_strain"))
colours = simple.GetColorTransferFunction("plastic_strain")
colours.ApplyPreset("Viridis (matplotlib)", True)
colours.RescaleTransferFunction(0, 1)
colours.AutomaticRescaleRangeMode = "Never"
shown.SetScalarBarVisibility(view, True)
simple.SetProperties(simple.GetScalarBar(colours, view), Title="plastic strain", ComponentTitle="", TitleColor=[0, 0, 0], LabelColor=[0, 0, 0],
                     RangeLabelFormat="%.1f", ScalarBarLength=0.8)

# Each rank knows only its own part, and all must use one camera.
box = vtkBoundingBox()
vtkMultiProcessController.GetGlobalController().AllReduce(vtkBoundingBox(grid.GetDataInformation().GetBounds()), box)
length = box.GetLength(0)
view.CameraFocalPoint, view.CameraPosition = [0.08 * length, 0, 0], [0.08 * length, 0.3 * length, 1.0 * length]

extractor = simple.CreateExtractor("PNG", view)
extractor.Trigger.Frequency = 10
extractor.Writer.FileName = "necking_{timestep:06d}.png"
extractor.Writer.ImageResolution = view.ViewSize

options = catalyst.Options()
options.ExtractsOutputDirectory = "catalyst"

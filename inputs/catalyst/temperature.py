# script-version: 2.0
"""Draws the temperature into catalyst/ on every 20th output time. It needs a display, or xvfb-run."""

from paraview import catalyst, simple
from vtkmodules.vtkCommonDataModel import vtkBoundingBox
from vtkmodules.vtkParallelCore import vtkMultiProcessController

grid = simple.TrivialProducer(registrationName="grid")
view = simple.CreateRenderView(ViewSize=[960, 540], OrientationAxesVisibility=0, UseColorPaletteForBackground=0, Background=[1, 1, 1])
shown = simple.Show(grid, view)
simple.ColorBy(shown, ("POINTS", "temperature"))
colours = simple.GetColorTransferFunction("temperature")
colours.ApplyPreset("Inferno (matplotlib)", True)
colours.RescaleTransferFunction(300, 1800)
colours.AutomaticRescaleRangeMode = "Never"
shown.SetScalarBarVisibility(view, True)
simple.SetProperties(simple.GetScalarBar(colours, view), Title="K", ComponentTitle="", TitleColor=[0, 0, 0], LabelColor=[0, 0, 0], RangeLabelFormat="%.0f")

# Each rank knows only its own part, and all must use one camera.
box = vtkBoundingBox()
vtkMultiProcessController.GetGlobalController().AllReduce(vtkBoundingBox(grid.GetDataInformation().GetBounds()), box)
x0, x1, y0, y1, z0, z1 = map(box.GetBound, range(6))
size = x1 - x0
if z1 > z0:
    view.CameraFocalPoint, view.CameraViewUp = [x0 + 0.55 * size, (y0 + y1) / 2, z1 - 0.05 * size], [0, 0, 1]
    view.CameraPosition = [x0 + 1.05 * size, y0 - 1.1 * size, z1 + 0.55 * size]
else:
    view.CameraFocalPoint, view.CameraPosition = [x0 + 0.6 * size, y1, 0], [x0 + 0.6 * size, y1, 1.4 * size]

extractor = simple.CreateExtractor("PNG", view)
extractor.Trigger.Frequency = 20
extractor.Writer.FileName = "temperature_{timestep:06d}.png"
extractor.Writer.ImageResolution = view.ViewSize

options = catalyst.Options()
options.ExtractsOutputDirectory = "catalyst"

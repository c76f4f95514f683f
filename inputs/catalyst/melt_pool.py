# script-version: 2.0
"""Writes the melt pool's surface to catalyst/ on every 10th output time, and lets ParaView connect live on port 22222.
It needs no display."""

from paraview import catalyst, simple

LIQUIDUS = 1720.0  # K

grid = simple.TrivialProducer(registrationName="grid")
pool = simple.Contour(registrationName="pool", Input=grid, ContourBy=["POINTS", "temperature"], Isosurfaces=[LIQUIDUS])
extractor = simple.CreateExtractor("VTP", pool)
extractor.Trigger.Frequency = 10
extractor.Writer.FileName = "pool_{timestep:06d}.pvtp"

options = catalyst.Options()
options.ExtractsOutputDirectory = "catalyst"
options.EnableCatalystLive = 1

# script-version: 2.0
"""Writes the grid to catalyst/ on every 50th output time. It needs no display."""

from paraview import catalyst, simple

extractor = simple.CreateExtractor("VTU", simple.TrivialProducer(registrationName="grid"))
extractor.Trigger.Frequency = 50
extractor.Writer.FileName = "grid_{timestep:06d}.pvtu"

options = catalyst.Options()
options.ExtractsOutputDirectory = "catalyst"

import json
import shutil
import socket
import subprocess
import time

import numpy
from PIL import Image

from support import CASES, PROGRAM, ROOT, SHORT_WALL, ProgramTest, needs_paraview

SCRIPTS = ROOT / "inputs" / "catalyst"

# Each rank writes the cells that it owns and the temperature at TC1, at the last output time.
WITNESS = """# script-version: 2.0
import json
from paraview import catalyst, simple, servermanager
from vtkmodules.numpy_interface.dataset_adapter import WrapDataObject
import numpy
grid = simple.TrivialProducer(registrationName="grid")
options = catalyst.Options()

def catalyst_execute(info):
    if info.time < 15.95:
        return
    grid.UpdatePipeline(info.time)
    data = WrapDataObject(grid.GetClientSideObject().GetOutputDataObject(0))
    owned = numpy.array(data.PointData["vtkGhostType"]) == 0
    here = owned & (numpy.linalg.norm(numpy.array(data.Points) - [28, -2.1, 0], axis=1) < 1e-6)
    rank = servermanager.vtkProcessModule.GetProcessModule().GetPartitionId()
    with open(f"seen{rank}.json", "w") as file:
        json.dump({"cells": int(sum(numpy.array(data.CellData["vtkGhostType"]) == 0)), "all": data.GetNumberOfCells(),
                   "finite": bool(numpy.isfinite(data.PointData["temperature"]).all()), "TC1": numpy.array(data.PointData["temperature"])[here].tolist()}, file)
"""

READER = """
import sys, numpy
from paraview import simple, servermanager
from vtkmodules.numpy_interface.dataset_adapter import WrapDataObject
for name in sys.argv[1:]:
    reader = simple.OpenDataFile(name + "/fields.pvd")
    reader.UpdatePipeline(reader.TimestepValues[-1])
    data = WrapDataObject(reader.GetClientSideObject().GetOutputDataObject(0))
    numpy.save(name, numpy.unique(numpy.column_stack([numpy.array(data.Points), numpy.array(data.PointData["temperature"])]), axis=0))
"""

LIVE = """
import pathlib, time
from paraview import live, simple
link = live.ConnectToCatalyst("localhost", {port})
link.AddObserver("ConnectionCreatedEvent", lambda *_: pathlib.Path("connected").touch())
pathlib.Path("listening").touch()
for _ in range(3000):
    live.ProcessServerNotifications()
    time.sleep(0.02)
"""


@needs_paraview
class ParaView(ProgramTest):
    def last_tc1(self, name):
        return numpy.genfromtxt(self.folder / name / "probes.csv", delimiter=",", names=True)["TC1_K"][-1]

    def test_script_sees_the_solvers_values_on_two_ranks(self):
        self.lamina("thermal", "simulate", *SHORT_WALL, "-o", "a", "--set", "mesh.levels=0", "--catalyst", self.write("witness.py", WITNESS),
                    ranks=2)
        seen = [json.loads((self.folder / f"seen{rank}.json").read_text()) for rank in (0, 1)]
        # The substrate, one layer, and the cells that the beam's edge has reached in 3 s of the second.
        self.assertEqual(sum(part["cells"] for part in seen), 58 * 15 + 35 + 16)
        self.assertTrue(all(part["all"] > part["cells"] and part["finite"] for part in seen))
        numpy.testing.assert_allclose(seen[0]["TC1"] + seen[1]["TC1"], [self.last_tc1("a")], rtol=1e-9)

    def test_shipped_scripts_draw_and_write(self):
        scripts = [word for name in ("temperature", "melt_pool", "extracts") for word in ("--catalyst", SCRIPTS / f"{name}.py")]
        self.call(["xvfb-run", "-a", *self.command("thermal", "simulate", *SHORT_WALL, "-o", "a", *scripts, ranks=2)])
        self.call(["xvfb-run", "-a", *self.command("tensile", "simulate", CASES / "iso_1a_steel.toml", "-o", "b", "--catalyst", SCRIPTS / "necking.py")])
        for name in "ab":
            self.assertNotIn("catalyst_error", self.summary(name))
        self.assertTrue((self.folder / "catalyst" / "pool_000160.pvtp").exists() and (self.folder / "catalyst" / "grid_000150.pvtu").exists())

        def hot_spot(step):
            red, green, blue = numpy.moveaxis(numpy.array(Image.open(self.folder / "catalyst" / f"temperature_{step:06}.png"), int)[:, :800, :3], 2, 0)
            return numpy.nonzero((green > 150) & (red > blue + 50))[1].mean()

        # The beam moves 20 mm between these; the picture is about 77 mm wide.
        self.assertAlmostEqual((hot_spot(60) - hot_spot(20)) / 960 * 77, 20, delta=2)
        self.assertGreater(numpy.array(Image.open(self.folder / "catalyst" / "necking_000100.png")).std(), 30)

    def test_error_in_a_script_costs_no_results(self):
        script = self.write("bad.py", WITNESS.replace("if info.time < 15.95:", "if info.time < 1 or 1 / 0:"))
        self.assertIn("ZeroDivisionError", self.lamina("thermal", "simulate", *SHORT_WALL, "-o", "a", "--catalyst", script, ranks=2).stdout)
        self.assertGreater(self.last_tc1("a"), 700)

    def test_missing_display_costs_no_results(self):
        command = self.command("thermal", "simulate", *SHORT_WALL, "-o", "a", "--catalyst", SCRIPTS / "temperature.py")
        output = self.call(["env", "-u", "DISPLAY", *command]).stdout
        self.assertIn("xvfb-run", output)
        self.assertGreater(self.last_tc1("a"), 700)

    def test_field_files_agree_between_one_and_three_ranks(self):
        for name, ranks in (("a", 1), ("b", 3)):
            self.lamina("thermal", "simulate", *SHORT_WALL, "-o", name, ranks=ranks)
        self.call(["pvpython", self.write("reader.py", READER), "a", "b"])
        one, three = (numpy.load(self.folder / f"{name}.npy") for name in "ab")
        numpy.testing.assert_allclose(one, three, rtol=1e-6)
        numpy.testing.assert_allclose(one[numpy.linalg.norm(one[:, :3] - [28, -2.1, 0], axis=1) < 1e-4, 3], [self.last_tc1("a")], rtol=1e-6)
        self.assertEqual(len(list((self.folder / "b" / "fields").iterdir())), 40)

    def test_live_connects_on_loopback(self):
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            port = free.getsockname()[1]
        script = self.write("live_pool.py", (SCRIPTS / "melt_pool.py").read_text() + f"options.CatalystLiveURL = 'localhost:{port}'\n")
        with subprocess.Popen(["pvpython", self.write("viewer.py", LIVE.format(port=port))], cwd=self.folder, stdout=subprocess.DEVNULL) as viewer:
            try:
                while not (self.folder / "listening").exists() and viewer.poll() is None:
                    time.sleep(0.05)
                self.lamina("thermal", "simulate", CASES / "wall_2d.toml", "--set", "end_time=2s", "-o", "a", "--catalyst", script)
            finally:
                subprocess.run(["pkill", "-P", str(viewer.pid)])
                viewer.kill()
        self.assertTrue((self.folder / "connected").exists())

    def test_program_alone_needs_no_paraview_and_says_what_is_missing(self):
        self.assertNotIn("vtk", self.call(["ldd", PROGRAM]).stdout.lower().replace("libtkivtk", ""))
        shutil.copy(PROGRAM, self.folder / "alone")
        error = self.call(["./alone", "thermal", "simulate", *SHORT_WALL, "--catalyst", SCRIPTS / "extracts.py"], status=2).stderr
        self.assertIn("install ParaView", error)

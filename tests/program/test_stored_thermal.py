"""What version 1 stored of a deposition still opens, and gives the results that are stored beside it."""

import shutil

import numpy

from support import ROOT, ProgramTest

STORED = ROOT / "tests" / "stored" / "v1"


def table(file):
    return numpy.genfromtxt(file, delimiter=",", skip_header=1)


class StoredThermal(ProgramTest):
    def test_surrogate_predicts_its_probes(self):
        self.lamina("thermal", "predict", STORED / "surrogate", "--set", "beam.power=450W", "--set", "end_time=40s", "--set", "output.field_frames=0",
                    "-o", "a")
        numpy.testing.assert_allclose(table(self.folder / "a" / "probes.csv"), table(STORED / "surrogate_probes.csv"), rtol=1e-5)

    def test_checkpoint_goes_on_to_its_probes(self):
        shutil.copy(STORED / "block.toml", self.folder)
        for ranks in (1, 2):
            shutil.copytree(STORED / "block", self.folder / str(ranks))
            self.lamina("thermal", "simulate", "block.toml", "-o", ranks, "--resume", ranks=ranks)
            numpy.testing.assert_allclose(table(self.folder / str(ranks) / "probes.csv"), table(STORED / "block_probes.csv"), rtol=1e-7)
            self.assertLess(self.summary(str(ranks))["energy_error"], 1e-10)
            self.assertLess(self.summary(str(ranks))["node_updates"], 2e8)  # from the start it takes 4e8

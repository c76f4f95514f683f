"""Each fault ends promptly with one message, and leaves earlier results whole."""

import os
import subprocess
import time

from support import CASES, CURVE, SHORT_WALL, ProgramTest

WALL = ["thermal", "simulate", *SHORT_WALL, "-o", "a", "--overwrite"]


class Faults(ProgramTest):
    def results(self):
        return {file: file.read_bytes() for file in (self.folder / "a").rglob("*") if file.is_file() and ".lamina-draft" not in file.parts}

    def fails(self, command, status, expected):
        error = self.call(command, status).stderr
        self.assertEqual(error.count("lamina: error:"), 1, error)
        self.assertIn(expected, error)

    def test_earlier_results_survive_a_full_disk_a_kill_and_a_failure_on_one_rank(self):
        self.lamina(*WALL)
        before = self.results()
        self.fails(["prlimit", "--fsize=100000", *self.command(*WALL)], 1, "cannot write")
        self.assertEqual(self.results(), before)

        for frames in (0, 1, 20):
            with subprocess.Popen(self.command(*WALL, "--set", "mesh.cell_size=['0.2 mm', '0.1 mm']"), cwd=self.folder) as process:
                while len(list((self.folder / "a").glob(".lamina-draft/fields/*.vtu"))) < frames and process.poll() is None:
                    time.sleep(0.005)
                process.kill()
            self.assertEqual(self.results(), before)

        # The second rank's folder lacks the path's file.
        (self.folder / "other").mkdir()
        self.write("path.event", "0,11,0,0.7,1\n7,46,0,0.7,0\n")
        command = self.command(*WALL, "--set", "path={file='path.event', length_unit='mm'}", "--set", "output.probes={}")
        self.fails(["mpirun", "-np", 1, *command, ":", "-np", 1, "-wdir", self.folder / "other", *command], 2, "cannot read")
        self.assertEqual(self.results(), before)
        self.lamina(*WALL)
        self.assertFalse((self.folder / "a" / ".lamina-draft").exists())

    def test_one_rank_out_of_memory_says_so(self):
        solid = self.command("tensile", "simulate", CASES / "iso_1a_steel.toml", "--set", "mesh={model='3d', cells=[120, 40, 32]}",
                             "--set", "loading={extension='1 um', points=1}", "--set", "output.field_frames=0")
        for others, megabytes in ((0, 800), (1, 600), (2, 300)):
            limited = ["prlimit", f"--data={megabytes}000000", *solid]
            self.fails(["mpirun", "-np", others, *solid, ":", "-np", 1, *limited] if others else limited, 1, "out of memory")

    def test_unwritable_folder(self):
        self.fails(self.command(*WALL[:-3], "-o", self.write("file", "") + "/a", ranks=2), 2, "cannot write to")

    def test_more_ranks_than_cells_or_samples(self):
        one_cell = ["--set", "deposit={}", "--set", "mesh.cell_size=['1 m', '1 m']", "--set", "output={probes.a=['9 mm', '0 mm']}"]
        self.lamina(*WALL, *one_cell, ranks=3)
        self.assertEqual(self.summary("a")["nodes"], 4)
        self.assertLess(self.summary("a")["energy_error"], 1e-12)
        self.lamina("tensile", "train", CASES / "abs_bar.toml", "-o", "b", "--set", "training.simulations=2", "--set", "training.validation_simulations=1",
                    "--set", "training.steps=5", ranks=3)
        self.assertEqual(self.summary("b")["simulations"], 3)

        # That model, cut short or taken for a checkpoint.
        (self.folder / "a" / "checkpoint").write_bytes((self.folder / "b" / "model" / "network.pt").read_bytes())
        self.fails(self.command(*WALL, "--resume", ranks=2), 2, "is damaged")
        os.truncate(self.folder / "b" / "model" / "model.json", 300)
        self.fails(self.command("tensile", "calibrate", CURVE, "--model", "b"), 2, "is damaged")

    def test_damaged_checkpoint(self):
        hot = [*WALL, "--resume", "--set", "output.checkpoint_interval=0s", "--set", "beam.power=1e6W"]
        self.fails(self.command(*hot), 1, "the temperature passed")
        self.assertFalse((self.folder / "a" / "probes.csv").exists())
        whole = (self.folder / "a" / "checkpoint").read_bytes()
        for damaged in (whole[:len(whole) // 2], whole[:-99] + bytes([whole[-99] ^ 1]) + whole[-98:]):
            (self.folder / "a" / "checkpoint").write_bytes(damaged)
            self.fails(self.command(*hot), 2, "is damaged")

    def test_absurd_values_and_sizes(self):
        self.fails(self.command(*WALL, "--set", "beam.absorptivity=nan"), 2, "finite")
        self.fails(self.command(*WALL, "--set", "mesh.cell_size=['0.1 um', '0.1 um']"), 2, "GB on each rank")
        self.fails(self.command(*WALL, "--set", "path.speed=1e-9mm/s", "--set", "end_time=1e8s", "--set", "output.interval=1e5s"), 2, "check its speeds")
        self.fails(self.command("tensile", "simulate", CASES / "iso_1a_steel.toml", "--set", "mesh={model='3d', cells=[4000, 1000, 500]}"), 2, "cells")

"""Runs the commands of the README and the manual as they stand, and every shipped case, at a small size."""

import os
import re
import shutil

from support import CASES, PROGRAM, ROOT, ProgramTest

# Stands for the program, and makes long jobs short.
SHIM = r"""#!/bin/bash
small=()
case "$*" in
  *--check* | examples* | keys*) ;;
  "tensile train"*) small=(training.simulations=200 training.validation_simulations=20 training.steps=600) ;;
  "thermal train"*) small=(training.simulations=12 training.validation_simulations=1 training.steps=300 training.rows=50000 path.layers=4 end_time=76s
                          output.field_frames=2) ;;
  "tensile study"*methods*) small=(fixed.training.{simulations=100,validation_simulations=5,steps=100} 'factors.calibration.method=["network"]') ;;
  *nist_track*) small=('mesh.cell_size=["50 um", "30 um", "15 um"]') ;;
  *wall_3d*) small=('mesh.cell_size=["1 mm", "1 mm", "0.5 mm"]' end_time=3s) ;;
  *wall_stress*) small=(end_time=2s output.field_frames=2) ;;
  *ring.toml*mechanics*) small=(end_time=0.3s output.field_frames=2 'mechanics.cell_size=["4 mm", "4 mm", "2 mm"]') ;;
  *ring.toml*) small=(end_time=0.3s output.field_frames=2) ;;
  *campaign.toml*) ;;
  "tensile calibrate"*) small=(calibration.until=peak) ;;
  *second_peak* | *necking_bar*) small=(loading.extension=1mm loading.points=3) ;;
  *wall_2d*) small=(end_time=9s output.field_frames=2) ;;
  *iso_1a*) small=(loading.extension=1mm loading.points=2) ;;
esac
[[ $* != "thermal train"* ]] || small+=('output.probes={a=["9 mm", "0 mm"]}')
exec "$LAMINA" "$@" "${small[@]/#/--set=}"
"""


class Manual(ProgramTest):
    def test_commands_run(self):
        (self.folder / self.write("lamina", SHIM)).chmod(0o755)
        for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
            blocks = [block for block in re.findall(r"```sh\n(.*?)```", page.read_text(), re.S) if re.search(r"(^|\s)lamina ", block)]
            if not blocks or page.name == "installation.md":
                continue
            with self.subTest(page.name):
                place = self.folder / page.stem
                shutil.copytree(ROOT / "inputs", place / "inputs")
                script = "".join(blocks)
                if os.environ.get("LAMINA_HAS_CATALYST") == "0":
                    script = re.sub(r"--catalyst \S+", "", script)
                self.call(["env", "-C", place, f"PATH={self.folder}:{os.environ['PATH']}", f"LAMINA={PROGRAM}", "bash", "-e", "-c", script])

    def test_key_references_are_the_programs(self):
        for kind in ("tensile", "thermal", "study"):
            self.assertTrue((ROOT / "docs" / f"keys-{kind}.md").read_text().endswith(self.lamina("keys", kind).stdout), "run tools/write_keys")

    def test_cases_that_no_other_test_runs(self):
        self.lamina("thermal", "train", CASES / "wall_3d_window.toml", "--set", "mesh.cell_size=['1 mm', '1 mm', '0.5 mm']", "--set", "end_time=3s",
                    *[f"--set=training.{key}" for key in ("simulations=2", "validation_simulations=1", "steps=10", "rows=1000")])
        self.write("path.gcode", "G1 X0 Y0 Z0 F7\nM101\nG1 Y20\n")
        self.lamina("thermal", "simulate", CASES / "wire_arc.toml", "--set", "path.file=path.gcode", "--set", "output.field_frames=0",
                    "--set", "mechanics.cell_size=['20 mm', '50 mm', '7 mm']")

#!/usr/bin/env bash
# Runs a lamina command that takes --resume over as many time slices as it needs:
#   sbatch inputs/cluster/slurm.sh thermal simulate job.toml -o job
# Five minutes before the limit, Slurm signals the ranks. They write a checkpoint and end with status 75.
#SBATCH --job-name=lamina
#SBATCH --ntasks=32
#SBATCH --time=04:00:00
#SBATCH --signal=USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append

srun lamina "$@" --resume
status=$?
if ((status == 75)); then
  exec scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"

#!/usr/bin/env bash
# Usage: sbatch --cpus-per-task=32 scripts/tune.sbatch CONFIG FOLDER
# Submit it again, or let Slurm requeue it, and the run goes on from its last generation.
#SBATCH --job-name=evoply-tune
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --time=04:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

if [ -f "$2/config.toml" ]; then
    exec evoply resume "$2" --cluster slurm
fi
exec evoply tune "$1" --out "$2" --cluster slurm

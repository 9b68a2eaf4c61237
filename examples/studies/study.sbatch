#!/bin/sh
# A study as a Slurm array, in a folder that all nodes share:
#
#     sbatch --array=1-20 study.sbatch plan.toml out
#
# Submit it again to go on after a time limit. Then `paco study plan.toml -o out` makes any run
# that is still missing, and writes the report. Further arguments go to `paco study`, and PACO
# names the executable.
#SBATCH --job-name=paco-study
#SBATCH --array=1-10
#SBATCH --cpus-per-task=1
#SBATCH --time=04:00:00
#SBATCH --requeue
set -eu

plan=${1:?give the plan and the folder}
folder=${2:?give the plan and the folder}
shift 2
shard=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN + 1))
shards=$((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN + 1))
if [ "$SLURM_ARRAY_TASK_COUNT" -ne "$shards" ]; then
    echo "the array has gaps; submit a whole range, which makes only the missing runs" >&2
    exit 2
fi

exec "${PACO:-paco}" study --output="$folder" --shard "$shard/$shards" \
    --threads "${SLURM_CPUS_PER_TASK:-1}" --no-report "$@" -- "$plan"

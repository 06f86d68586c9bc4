#!/bin/bash
# A Slurm cluster of one node, in the current folder. Run it in namespaces of its own, where it
# meets no other cluster. It says "ready", and ends when its input does.
set -e
hostname node
ip link set lo up
# Slurm resolves no name on a machine that has only a loopback address.
ip address add 10.99.0.1/32 dev lo

mkdir state spool
mungekey --create --keyfile="$PWD/munge.key"
munged --force --key-file="$PWD/munge.key" --socket="$PWD/munge.socket" \
    --pid-file="$PWD/munge.pid" --log-file="$PWD/munge.log" --seed-file="$PWD/munge.seed"
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=node(10.99.0.1)
SlurmUser=root
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
SlurmctldLogFile=$PWD/slurmctld.log
SlurmdLogFile=$PWD/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MaxArraySize=3
GresTypes=gpu
NodeName=node NodeAddr=10.99.0.1 CPUs=2 Gres=gpu:2
PartitionName=all Nodes=node Default=YES State=UP
END
# Any two devices will do for Slurm to hand out as GPUs.
echo "Name=gpu File=/dev/zero
Name=gpu File=/dev/full" >gres.conf
export SLURM_CONF="$PWD/slurm.conf"
slurmctld
slurmd
for _ in $(seq 100); do
    [ "$(sinfo --noheader --format=%t)" != idle ] || break
    sleep 0.2
done
[ "$(sinfo --noheader --format=%t)" = idle ]
echo ready
read -r _

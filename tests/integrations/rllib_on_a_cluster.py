"""Starts a Ray cluster, and gives the RLlib example its address. A test runs this."""

import subprocess
import sys

import ray

if __name__ == "__main__":
    address = ray.init(num_cpus=2, include_dashboard=False).address_info["address"]
    example = [sys.executable, "examples/rllib_multi_agent.py", f"--address={address}"]
    subprocess.run([*example, *sys.argv[1:]], check=True)
    print("Actors on this cluster:", len(ray._private.state.actors()))

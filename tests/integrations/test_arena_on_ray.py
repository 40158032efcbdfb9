import json

import pytest

from tests.integrations.environments import run_with_ray


@pytest.mark.slow
def test_the_results_on_ray_are_those_of_one_process(tmp_path):
    output = run_with_ray("tests/integrations/arena_on_ray.py", tmp_path)
    reports = json.loads(output.splitlines()[-1])
    for report in reports.values():
        for player in report["players"]:
            del player["seconds_per_decision"]
        for forfeit in report["forfeits"]:
            del forfeit["path"]
    local = reports.pop("local")
    assert (local["games"], len(local["forfeits"])) == (420, 210)
    assert reports == dict.fromkeys(["a cluster of its own", "by address", "connected"], local)

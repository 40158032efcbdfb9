import pharaoh_gym
from pharaoh_agents import arena

FARAON = pharaoh_gym.load("faraon", stones=3, max_plies=150)


def play(entrants, game=FARAON, contest=arena.match, **options):
    quiet = {"games": 20, "workers": 1, "progress": False, "blunders": False}
    return contest(game, entrants, **quiet | options)


def results(report):
    """All of a report that must repeat: everything but the timings."""
    data = report.to_dict()
    for player in data["players"]:
        del player["seconds_per_decision"]
    return data


def records_in(folder):
    return [pharaoh_gym.Record.load(path) for path in sorted((folder / "records").iterdir())]

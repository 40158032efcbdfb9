import random


class Mine:
    def __init__(self, tries):
        self.tries = tries

    def act(self, view):
        if len(view.history) == 140:
            raise KeyError("tired")
        return max(random.choices(view.legal_actions(), k=self.tries))

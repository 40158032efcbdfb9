# Each task is defined in dev.py, which also works without make: `python dev.py test`.
PYTHON ?= python3
TASKS := demo setup lint docs test test-only test-unchecked test-wheel test-slow bench soak

.PHONY: $(TASKS)
.NOTPARALLEL:

$(TASKS):
	@$(PYTHON) dev.py $@

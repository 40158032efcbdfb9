"""The rules, split by subject as the rule page is. `turn` ties the subjects together."""

site_name: pharaoh-gym
site_description: Fast, exact reinforcement-learning environments for Faraon, Cheops and Catan
site_dir: build/site
use_directory_urls: false  # The site then opens from the disk too.
theme:
  name: readthedocs
  highlightjs: false

# The paths below are the repository's own: see this hook.
hooks: [docs/mkdocs_hook.py]
watch: [README.md, CONTRIBUTING.md, CHANGELOG.md]

nav:
  - Getting started:
      - Overview: README.md
      - Getting started: docs/getting-started.md
      - Playing and replaying: docs/play.md
      - Changelog: CHANGELOG.md
  - Guides:
      - Environments: docs/environments.md
      - The Python API: docs/api.md
      - Training: docs/training.md
      - Self-play in your own loop: docs/self-play.md
      - Bring your own network: docs/tree-search.md
      - Language models: docs/language-models.md
      - The arena: docs/arena.md
      - The benchmarks: docs/benchmark.md
      - Against AlphaBeta: docs/alphabeta.md
      - Games as data: docs/data.md
      - Changing the rules: docs/rule-options.md
      - Maps: docs/maps.md
      - Faraon, solved: docs/solver.md
      - Pictures: docs/pictures.md
      - OpenSpiel: docs/openspiel.md
      - Other libraries: docs/other-libraries.md
  - Reference:
      - Cheops: docs/cheops.md
      - Faraon: docs/faraon.md
      - Catan: docs/catan.md
      - Opponents for Cheops and Catan: docs/cheops-agents.md
      - Foresight in Catan: docs/foresight.md
      - Opponents for Faraon: docs/faraon-agents.md
      - Leaderboard: docs/leaderboard.md
      - Speed: docs/speed.md
      - Glossary: docs/glossary.md
  - API reference:
      - Games and batches: docs/reference/core.md
      - Environments: docs/reference/environments.md
      - Agents and the arena: docs/reference/agents.md
      - Training: docs/reference/training.md
      - Extending: docs/reference/extending.md
  - Development:
      - Architecture: docs/architecture.md
      - Contributing: CONTRIBUTING.md

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.superfences
  - pymdownx.highlight:
      noclasses: true
  - toc:
      permalink: true

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [., agents, training]
          options:
            docstring_style: google
            docstring_section_style: list
            filters: ["!^_", "!^model_"]
            inherited_members: true
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_root_heading: true
            show_source: false

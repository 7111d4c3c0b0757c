site_name: conceptspace
theme: readthedocs
validation:
  anchors: warn
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_style: numpy
            docstring_options: {warnings: false}
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
nav:
  - index.md
  - Guides: [spreadsheet.md, verdicts.md, recordings.md, reasoning.md, series.md, sentences.md, plots.md, dask.md]
  - Methods:
      - choosing.md
      - methods/concepts.md
      - methods/potential.md
      - methods/domains.md
      - methods/hyperboxes.md
      - methods/cmeans.md
      - methods/logic-tensor.md
      - methods/algebra.md
  - Reference: [commands.md, api.md, files.md, formulas.md, fuzzy.md, model-file.md, limits.md]
  - benchmarks.md
  - architecture.md

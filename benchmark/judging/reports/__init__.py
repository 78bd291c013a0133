"""The tables of the results pages. Each is built once, for the page, CSV, LaTeX and its chart."""

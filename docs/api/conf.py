"""Sphinx builds the API reference from the docstrings: python -m sphinx docs/api build/api"""

import matclust

project = "matclust"
release = matclust.__version__
extensions = ["sphinx.ext.autodoc", "numpydoc"]
default_role = "py:obj"
autodoc_typehints = "none"
numpydoc_show_class_members = False
html_sidebars = {"**": ["localtoc.html", "searchbox.html"]}

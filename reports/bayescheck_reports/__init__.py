"""APA reports, sentences and figures. The public names are listed in ``__init__.pyi``."""

import lazy_loader

# Names load on first use, so the command line starts without Matplotlib.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

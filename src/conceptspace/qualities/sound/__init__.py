"""From sound files to named qualities and fuzzy spectra."""

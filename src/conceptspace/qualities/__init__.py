"""Turning recordings and series into named dimensions."""

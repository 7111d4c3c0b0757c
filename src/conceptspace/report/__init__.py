"""Plots, the HTML report and notebook display. They draw a model's answers, and decide nothing themselves."""

"""Measures how often truthmark is right about real repositories."""

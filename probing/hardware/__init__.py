"""Devices, threads and fast matrix products."""

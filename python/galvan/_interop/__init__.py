"""Sharing memory with other array libraries, and ordering work against theirs."""

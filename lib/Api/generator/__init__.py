"""Compiles the API table into C++. docs/api-table.md describes its language."""

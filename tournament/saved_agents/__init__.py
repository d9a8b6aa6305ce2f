"""Agents that a coach keeps from table to table: their versions, results and lineup files."""

"""The production mode under load. docs/performance.md gives the method and the figures."""

"""`nightpact mcp`: a site's API as tools for an assistant."""

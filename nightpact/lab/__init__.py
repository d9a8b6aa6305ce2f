"""Playing many matches and summing them up: `simulate`, `report`, `compare`, `export`, sparring."""

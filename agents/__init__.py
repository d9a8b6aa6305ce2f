"""Who plays: bots and language models, behind one contract."""

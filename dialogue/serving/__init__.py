"""What a server keeps for its clients, and what it shows them."""

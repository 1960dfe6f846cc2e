"""What a table is drawn from: the mixture, the stages after it, and the recipe that holds them."""

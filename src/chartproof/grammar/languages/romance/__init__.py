"""What French, Spanish, Italian and Portuguese share: an article by gender, which fuses with prepositions."""
